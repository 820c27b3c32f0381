"""Figures at a journal's size. The browser draws each panel as SVG; the rest happens here."""
