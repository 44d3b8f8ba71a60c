"""Stands in for one desktop service on the tests' private bus, and prints its state as a line of JSON at each change.

panel   a tray, which like a real one reads an icon only when that registers or signals a change
sleep   logind's inhibitor locks, and GNOME's
"""

import json
import os
import sys
import zlib
from typing import Callable

from gi.repository import Gio, GLib

bus = Gio.bus_get_sync(Gio.BusType.SESSION)


def tell(state: object) -> None:
    print(json.dumps(state), flush=True)


def serve(name: str, path: str, interface: str, members: str, answer: Callable[..., None]) -> None:
    """Every property is true."""
    node = Gio.DBusNodeInfo.new_for_xml(f'<node><interface name="{interface}">{members}</interface></node>')
    bus.register_object(path, node.interfaces[0], lambda *call: answer(call[-1]), lambda *_: GLib.Variant("b", True))
    ask("org.freedesktop.DBus", "/", "org.freedesktop.DBus", "RequestName", GLib.Variant("(su)", (name, 0)))


def ask(name: str, path: str, interface: str, method: str, arguments: GLib.Variant) -> tuple:
    return bus.call_sync(name, path, interface, method, arguments, None, Gio.DBusCallFlags.NONE, -1).unpack()


def method(name: str, takes: str, gives: str = "") -> str:
    arguments = [f'<arg type="{kind}" direction="in"/>' for kind in takes]
    arguments += [f'<arg type="{kind}" direction="out"/>' for kind in gives]
    return f'<method name="{name}">{"".join(arguments)}</method>'


def panel() -> None:
    def read(owner: str) -> None:
        def get(name: str) -> GLib.Variant:
            arguments = GLib.Variant("(ss)", ("org.kde.StatusNotifierItem", name))
            call = (owner, "/StatusNotifierItem", "org.freedesktop.DBus.Properties", "Get", arguments)
            return bus.call_sync(*call, None, Gio.DBusCallFlags.NONE, -1).get_child_value(0).get_variant()

        path = get("Menu").unpack()
        _, (_, _, rows) = ask(owner, path, "com.canonical.dbusmenu", "GetLayout", GLib.Variant("(iias)", (0, -1, [])))
        menu = [{"id": number, "label": row["label"]} for number, row, _ in rows if row.get("label")]
        picture = zlib.crc32(get("IconPixmap").get_data_as_bytes().get_data())
        tell({"owner": owner, "path": path, "menu": menu, "picture": picture})

    def register(call: Gio.DBusMethodInvocation) -> None:
        owner = call.get_sender()
        call.return_value(None)
        bus.signal_subscribe(owner, None, None, None, None, Gio.DBusSignalFlags.NONE, lambda *_: read(owner))
        read(owner)

    watcher = "org.kde.StatusNotifierWatcher"
    has_host = '<property name="IsStatusNotifierHostRegistered" type="b" access="read"/>'
    serve(watcher, "/StatusNotifierWatcher", watcher, method("RegisterStatusNotifierItem", "s") + has_host, register)
    tell({"menu": []})


def sleep() -> None:
    held: list[str] = []

    def hold(what: str) -> Callable[..., None]:
        held.append(what)
        tell(sorted(held))
        return lambda *_: held.remove(what) or tell(sorted(held))

    def logind(call: Gio.DBusMethodInvocation) -> None:
        what, _, _, mode = call.get_parameters().unpack()
        ours, theirs = os.pipe()
        GLib.io_add_watch(ours, GLib.PRIORITY_DEFAULT, GLib.IO_HUP, hold(f"logind {what} {mode}"))
        call.return_value_with_unix_fd_list(GLib.Variant("(h)", (0,)), Gio.UnixFDList.new_from_array([theirs]))

    def gnome(call: Gio.DBusMethodInvocation) -> None:
        release = hold(f"gnome {call.get_parameters().unpack()[3]}")
        Gio.bus_watch_name_on_connection(bus, call.get_sender(), Gio.BusNameWatcherFlags.NONE, None, release)
        call.return_value(GLib.Variant("(u)", (1,)))

    login, session = "org.freedesktop.login1", "org.gnome.SessionManager"
    serve(login, "/org/freedesktop/login1", f"{login}.Manager", method("Inhibit", "ssss", "h"), logind)
    serve(session, "/org/gnome/SessionManager", session, method("Inhibit", "susu", "u"), gnome)
    tell(held)


{"panel": panel, "sleep": sleep}[sys.argv[1]]()
GLib.MainLoop().run()
