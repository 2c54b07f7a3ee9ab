"""Sliders that are live with a kernel, and a still picture without one."""

import html
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from trainwell.figures import OTHERS, Picture, destination

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def slider(**options: Sequence[Any]) -> Callable[[Callable[..., None]], None]:
    """Decorate a function that draws one `figure`: each argument named here gets a slider.

    The sliders start at the function's defaults.
    """

    def show(draw: Callable[..., None]) -> None:
        defaults = inspect.signature(draw).parameters
        controls = {
            name: widgets.SelectionSlider(
                options=[(f"{v:g}" if isinstance(v, float) else str(v), v) for v in values],
                value=defaults[name].default,
                description=name.replace("_", " "),
                continuous_update=False,
                style={"description_width": "initial", "handle_color": OTHERS[0]},
                layout={"width": "32em"},
            )
            for name, values in options.items()
        }
        image = widgets.HTML()

        def redraw() -> Picture:
            pictures: list[Picture] = []
            token = destination.set(pictures.append)
            try:
                draw(**{name: control.value for name, control in controls.items()})
            finally:
                destination.reset(token)
            png, alt = pictures[-1]
            source = f"data:image/png;base64,{png}"
            image.value = f'<img src="{source}" alt="{html.escape(alt)}" style="max-width:100%">'
            return pictures[-1]

        def on_move(_change: object) -> None:
            try:
                redraw()
            except Exception as error:  # a widget would hide it in the log, under a stale picture
                image.value = f"<b>{type(error).__name__}:</b> {html.escape(str(error))}"

        first = redraw()  # outside the callback, so that an error fails a headless run
        for control in controls.values():
            control.observe(on_move, "value")
        box = widgets.VBox([*controls.values(), image])
        first.show({WIDGET_VIEW: box._repr_mimebundle_()[WIDGET_VIEW]})

    return show
