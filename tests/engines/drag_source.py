"""A small window from which the files named as arguments can be dragged, once.

It prints a line when it is on the screen.
"""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk


def give(_window: Gtk.Window, _drag: Gdk.DragContext, data: Gtk.SelectionData, *_: int) -> None:
    data.set_uris([Path(name).as_uri() for name in sys.argv[1:]])


window = Gtk.Window(type=Gtk.WindowType.POPUP, default_width=100, default_height=100)
window.move(1500, 0)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, None, Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", give)
window.connect("drag-end", Gtk.main_quit)
window.connect("map-event", lambda *_: print("ready", flush=True))
window.show()
Gtk.main()
