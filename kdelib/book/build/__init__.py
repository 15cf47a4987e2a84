"""Running Quarto: the pages, and the slides, notebooks and PDF made from them."""
