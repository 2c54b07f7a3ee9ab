"""Sliders that are live with a kernel, and a still picture without one.

A widget dies with its kernel, so the picture is also an ordinary output, which is saved.
"""

import base64
import html
import inspect
import io
import math
import threading
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from PIL import Image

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

# Set while slides or the website are made. They have no kernel, so every position is drawn first.
beforehand = threading.Event()
FRAMES, MOST_FRAMES = "application/vnd.trainwell.frames+json", 400


def label_of(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def picture_of(draw: Callable[..., None], settings: dict[str, Any]) -> Picture:
    pictures: list[Picture] = []
    token = destination.set(pictures.append)
    try:
        draw(**settings)
    finally:
        destination.reset(token)
    return pictures[-1]


def frame_of(draw: Callable[..., None], settings: dict[str, Any]) -> tuple[str, str]:
    """A picture in WebP, which is smaller than PNG, and its alt text. Or none, and the error."""
    try:
        png, alt = picture_of(draw, settings)
    except Exception as error:
        return "", f"{type(error).__name__}: {error}"
    Image.open(io.BytesIO(base64.b64decode(png))).save(webp := io.BytesIO(), "webp", lossless=True)
    return base64.b64encode(webp.getvalue()).decode(), alt


def show_frames(draw: Callable[..., None], controls: dict[str, Any]) -> None:
    choices = [[value for _, value in control.options] for control in controls.values()]
    if math.prod(map(len, choices)) > MOST_FRAMES:
        raise ValueError(f"These sliders are over the limit of {MOST_FRAMES} positions in all.")
    frames = [frame_of(draw, dict(zip(controls, v, strict=True))) for v in product(*choices)]
    about = [(c.description, [label for label, _ in c.options], c.index) for c in controls.values()]
    display({FRAMES: {"controls": about, "frames": frames}}, raw=True)


def slider(**options: Sequence[Any]) -> Callable[[Callable[..., None]], None]:
    """Decorate a function that draws one `figure`: each argument named here gets a slider.

    The sliders start at the function's defaults.
    """

    def show(draw: Callable[..., None]) -> None:
        defaults = inspect.signature(draw).parameters
        controls = {
            name: widgets.SelectionSlider(
                options=[(label_of(value), value) for value in values],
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
            png, alt = picture_of(draw, {name: control.value for name, control in controls.items()})
            image.value = (
                f'<img class="slider-picture" style="display:none; max-width:100%" '
                f'src="data:image/png;base64,{png}" alt="{html.escape(alt)}">'
            )
            return Picture(png, alt)

        def on_move(_change: object) -> None:
            try:
                redraw().show(display_id=box.model_id, update=True)
                message.value = ""
            except Exception as error:  # a widget would hide it in the log
                problem = html.escape(f"{type(error).__name__}: {error}")
                message.value = f"<b>{problem}</b> The picture is that of the last setting."

        first = redraw()  # outside the callback, so that an error fails a headless run
        if beforehand.is_set():
            show_frames(draw, controls)
            return
        for control in controls.values():
            control.observe(on_move, "value")
        box = widgets.VBox([*controls.values(), message, image])
        view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
        display({WIDGET_VIEW: view}, raw=True)
        display({"text/html": RULES}, raw=True)
        first.show(display_id=box.model_id)

    return show
