"""The panel that describes whatever gene or link was last clicked."""
