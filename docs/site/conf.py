"""Sphinx's settings for the website."""

project = html_title = "trainwell"
copyright = "the trainwell authors, MIT licence"
extensions = ["myst_nb", "sphinx-mathjax-offline"]
html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["sliders.css", "course.css"]
html_js_files = ["sliders.js", "enlarge.js", "print.js"]
html_copy_source = False

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # build.py has run the lessons
nb_render_markdown_format = "myst"
