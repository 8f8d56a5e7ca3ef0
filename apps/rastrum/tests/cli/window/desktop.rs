//! The program on an X server of its own.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, MapState,
};
use x11rb::rust_connection::RustConnection;

use super::Picture;
use crate::support::{Folder, Run};

/// A process that ends with its test.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Fields are dropped in order: the server ends itself, and tidies up, once its last client has gone.
pub struct Desktop {
    program: Owned,
    pub x: RustConnection,
    _server: Server,
    display: String,
    pub window: u32,
    pub folder: Folder,
    /// Apart from the models, where a line of output would rouse the program's watch.
    logs: Folder,
}

struct Server(Owned);

impl Drop for Server {
    fn drop(&mut self) {
        poll(|| self.0.0.try_wait().unwrap());
    }
}

impl Desktop {
    /// Runs `rastrum` in `folder` until its window is up. `None` if this machine lacks the tools.
    pub fn start(folder: Folder, arguments: &[&str], variables: &[(&str, &str)]) -> Option<Self> {
        let (server, display) = start_server()?;
        let (x, _) = RustConnection::connect(Some(&display)).unwrap();
        let logs = Folder::with(&[]);
        let log = |name| fs::File::create(logs.0.path().join(name)).unwrap();
        let mut command = folder.command(arguments);
        command.env("DISPLAY", &display).env_remove("WAYLAND_SOCKET").env("WINIT_X11_SCALE_FACTOR", "1");
        let program = command.envs(variables.iter().copied()).stdout(log("out")).stderr(log("err")).spawn();
        let program = Owned(program.unwrap());
        let mut desktop = Self { program, x, _server: server, display, window: 0, folder, logs };
        desktop.window = desktop.wait("a window", || {
            let windows = desktop.x.query_tree(desktop.root()).unwrap().reply().unwrap().children;
            let state = |window| Some(desktop.x.get_window_attributes(window).ok()?.reply().ok()?.map_state);
            windows.into_iter().find(|&window| state(window) == Some(MapState::VIEWABLE))
        });
        // There is no window manager to do this. The pointer is parked outside the window.
        desktop.xdotool(&format!("mousemove 2047 1439 windowfocus --sync {}", desktop.window));
        Some(desktop)
    }

    pub fn root(&self) -> u32 {
        self.x.setup().roots[0].root
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.0.path().join(name)
    }

    /// The window lies at the screen's top left, so positions on the screen are positions in it.
    pub fn xdotool(&self, commands: &str) {
        let status = Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.unwrap().success(), "xdotool {commands}");
    }

    pub fn keys(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    pub fn resize(&self, width: usize, height: usize) {
        self.xdotool(&format!("windowsize {} {width} {height}", self.window));
        self.wait_for("the new size", |picture| {
            (picture.width, picture.pixels.len()) == (width, width * height)
        });
    }

    pub fn atom(&self, name: &str) -> u32 {
        self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    pub fn send(&self, message: &str, data: [u32; 5]) {
        let event = ClientMessageEvent::new(32, self.window, self.atom(message), data);
        self.x.send_event(false, self.window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }

    pub fn picture(&self) -> Picture {
        let size = self.x.get_geometry(self.window).unwrap().reply().unwrap();
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, self.window, 0, 0, size.width, size.height, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        let pixels = bytes.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel) & 0xff_ffff).collect();
        Picture { width: size.width.into(), pixels }
    }

    /// What the program has written so far to `"out"` or `"err"`.
    pub fn output(&self, stream: &str) -> String {
        fs::read_to_string(self.logs.0.path().join(stream)).unwrap()
    }

    #[track_caller]
    pub fn wait<T>(&self, what: &str, probe: impl FnMut() -> Option<T>) -> T {
        let Some(found) = poll(probe) else { panic!("waited in vain for {what}\n{}", self.output("err")) };
        found
    }

    #[track_caller]
    pub fn wait_for(&self, what: &str, test: impl Fn(&Picture) -> bool) -> Picture {
        self.wait(what, || Some(self.picture()).filter(&test))
    }

    /// Waits until the pixels of `color` span `expected`, give or take a pixel that is partly covered.
    #[track_caller]
    pub fn wait_for_box(&self, color: u32, expected: [i32; 4]) -> Picture {
        let extent = |picture: &Picture| picture.extent(|pixel| pixel == color);
        let is_near = |found: [i32; 4]| found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1);
        let Some(picture) =
            poll(|| Some(self.picture()).filter(|picture| extent(picture).is_some_and(is_near)))
        else {
            panic!(
                "{color:06x} spans {:?}, not {expected:?}\n{}",
                extent(&self.picture()),
                self.output("err")
            );
        };
        picture
    }

    #[track_caller]
    pub fn wait_for_title(&self, start: &str) {
        self.wait(start, || {
            let title = self.x.get_property(false, self.window, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 1024);
            title.unwrap().reply().unwrap().value.starts_with(start.as_bytes()).then_some(())
        });
    }

    /// Waits until none of the program's threads has woken for a third of a second, and returns the picture.
    #[track_caller]
    pub fn wait_for_rest(&self) -> Picture {
        let activity = || -> Option<Vec<String>> {
            let threads = fs::read_dir(format!("/proc/{}/task", self.program.0.id())).ok()?;
            let read = |thread: io::Result<fs::DirEntry>| {
                fs::read_to_string(thread.ok()?.path().join("status")).ok()
            };
            let statuses: Vec<String> = threads.map(read).collect::<Option<_>>()?;
            let switches =
                statuses.iter().flat_map(|status| status.lines()).filter(|line| line.contains("ctxt"));
            statuses
                .iter()
                .all(|status| status.contains("S (sleeping)"))
                .then(|| switches.map(Into::into).collect())
        };
        let (mut last, mut streak) = (None, 0);
        self.wait("the program to use no CPU", || {
            let now = activity();
            streak = if now.is_some() && now == last { streak + 1 } else { 0 };
            last = now;
            (streak * PAUSE >= Duration::from_millis(330)).then_some(())
        });
        self.picture()
    }

    /// Asks the window to close, as its close button would.
    pub fn close(self) -> Run {
        self.send("WM_PROTOCOLS", [self.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        self.finish()
    }

    pub fn finish(mut self) -> Run {
        let status = poll(|| self.program.0.try_wait().unwrap()).expect("the program should end");
        Run { code: status.code(), stdout: self.output("out"), stderr: self.output("err") }
    }
}

const PAUSE: Duration = Duration::from_millis(15);

/// Tries are counted, not timed, so that a busy machine gets longer.
fn poll<T>(mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    (0..1000).find_map(|_| {
        let found = probe();
        if found.is_none() {
            thread::sleep(PAUSE);
        }
        found
    })
}

/// A server on the first free display, and that display's name.
fn start_server() -> Option<(Server, String)> {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-screen", "0", "2048x1440x24", "-nolisten", "tcp", "-terminate"]);
    let started = Command::new("xdotool")
        .arg("version")
        .output()
        .and_then(|_| xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn());
    let mut server = match started {
        Ok(server) => Owned(server),
        Err(error) => {
            assert!(
                env::var("CI").as_deref() != Ok("true"),
                "the window tests need Xvfb and xdotool: {error}"
            );
            // The test harness would hide what `eprintln!` prints.
            let name = thread::current().name().unwrap_or("a window test").to_owned();
            let _ = writeln!(io::stderr(), "skipped {name}: it needs Xvfb and xdotool");
            return None;
        }
    };
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
    assert!(!number.trim().is_empty(), "Xvfb did not start");
    Some((Server(server), format!(":{}", number.trim())))
}
