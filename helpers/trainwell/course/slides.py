"""How a lesson looks as slides. jupyterlab-deck reads this from the notebook's metadata."""

PRESENTING = "body[data-jp-deck-mode='presenting'] &"
RULES: dict[str, dict[str, str]] = {
    "": {
        "--jp-content-font-size1": "24px",
        "--jp-content-font-size3": "30px",
        "--jp-content-font-size4": "36px",
        "--jp-content-font-size5": "46px",
        "--jp-content-line-height": "1.35",
        "--jp-code-font-size": "18px",
        "--jp-code-line-height": "1.25",
    },
    # The deck hides cells, which upsets JupyterLab's reckoning of where the others are.
    " .jp-Cell": {"content-visibility": "visible !important"},
    " .jp-WindowedPanel-outer::after": {"display": "none !important"},
    " .jp-RenderedHTMLCommon table": {"font-size": "22px"},
    " .jp-RenderedHTMLCommon :is(td, th)": {"padding": "0.2em 0.6em"},
    " .jp-RenderedHTMLCommon blockquote": {"margin": "0.3em 0"},
    # A figure fills its slide, without the code that draws it.
    " .jp-CodeCell:has(img) .jp-Cell-inputWrapper": {"display": "none"},
    " .jp-CodeCell .jp-Cell-inputWrapper:has(.jp-InputPlaceholder)": {"display": "none"},
    " .jp-OutputArea img": {"width": "100%", "max-height": "540px", "object-fit": "contain"},
    " .jp-OutputArea:has(details) img": {"max-height": "400px"},
    " .jupyter-widgets": {"--jp-widgets-font-size": "20px"},
}
METADATA = {
    "@deathbeds/jupyterlab-fonts": {
        "styles": {":root": {PRESENTING + selector: rule for selector, rule in RULES.items()}}
    }
}
