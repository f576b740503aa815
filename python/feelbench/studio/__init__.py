"""The studio: one local page for tuning, watching, playing and editing. It is all private.

`session` holds the work and knows no UI library. `page` and the panels show it with NiceGUI, and
the graph, the replay and the plots are drawn in the browser by the modules in static/.
"""
