"""What a page shows: text and claims, figures, sliders, and the checks at its top."""
