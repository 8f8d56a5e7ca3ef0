//! Dropping files on the window, as a file manager does by the XDND protocol.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ConnectionExt, CreateWindowAux, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent,
    WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::Desktop;

const VERSION: u32 = 5;

impl Desktop {
    /// Drops the files of these `names`, which are percent-encoded.
    pub fn drop_files(&self, names: &[&str]) {
        let (x, list) = (&self.x, self.atom("text/uri-list"));
        let source = x.generate_id().unwrap();
        x.create_window(
            0,
            source,
            self.root(),
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &CreateWindowAux::new(),
        )
        .unwrap();
        x.set_selection_owner(source, self.atom("XdndSelection"), CURRENT_TIME).unwrap();
        self.send("XdndEnter", [source, VERSION << 24, list, NONE, NONE]);
        self.send("XdndPosition", [source, 0, 100 << 16 | 100, CURRENT_TIME, self.atom("XdndActionCopy")]);

        let request = self.wait("the window to ask what is dragged", || match x.poll_for_event().unwrap() {
            Some(Event::SelectionRequest(request)) => Some(request),
            _ => None,
        });
        let addresses: Vec<_> =
            names.iter().map(|name| format!("file://{}\r\n", self.path(name).display())).collect();
        let (requestor, property) = (request.requestor, request.property);
        x.change_property8(PropMode::REPLACE, requestor, property, list, addresses.concat().as_bytes())
            .unwrap();
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: request.time,
            requestor,
            selection: request.selection,
            target: list,
            property,
        };
        x.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
        self.send("XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
    }
}
