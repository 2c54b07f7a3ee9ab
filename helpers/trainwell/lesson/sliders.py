"""Sliders that are live with a kernel, and a still picture without one.

A widget dies with its kernel, so the picture is also an ordinary output, which is saved.
"""

import html
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from trainwell.lesson.figures import OTHERS, Picture, destination

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# A slider has three outputs: the widget, these rules, and the still picture. After a page is
# reloaded, JupyterLab updates widgets and no other output, so there a live widget shows its own
# picture in place of the still. A dead one is hidden, with its error message.
RULES = """<style class="slider-rules">
.jp-OutputArea .slider-picture {display: block !important}
.jp-OutputArea-child:has(.slider-rules), .jp-OutputArea-child:has(.slider-picture) + * + *,
.jp-OutputArea-child:has(+ * .slider-rules):not(:has(.slider-picture)) {display: none !important}
</style>"""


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
        message, image = widgets.HTML(), widgets.HTML()

        def redraw() -> Picture:
            pictures: list[Picture] = []
            token = destination.set(pictures.append)
            try:
                draw(**{name: control.value for name, control in controls.items()})
            finally:
                destination.reset(token)
            png, alt = pictures[-1]
            image.value = (
                f'<img class="slider-picture" style="display:none; max-width:100%" '
                f'src="data:image/png;base64,{png}" alt="{html.escape(alt)}">'
            )
            return pictures[-1]

        def on_move(_change: object) -> None:
            try:
                redraw().show(display_id=box.model_id, update=True)
                message.value = ""
            except Exception as error:  # a widget would hide it in the log
                problem = html.escape(f"{type(error).__name__}: {error}")
                message.value = f"<b>{problem}</b> The picture is that of the last setting."

        first = redraw()  # outside the callback, so that an error fails a headless run
        for control in controls.values():
            control.observe(on_move, "value")
        box = widgets.VBox([*controls.values(), message, image])
        view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
        display({WIDGET_VIEW: view}, raw=True)
        display({"text/html": RULES}, raw=True)
        first.show(display_id=box.model_id)

    return show
