"""trainwell slides: run a lesson, draw its sliders' frames, and write it as one web page."""
