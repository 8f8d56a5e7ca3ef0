//! The window's program: routes events, and puts each frame together.

use std::mem;
use std::path::PathBuf;

use rastrum_capture::RenderJob;
use rastrum_io::printable;
use rastrum_math::{DVec2, UVec2};
use rastrum_scene::Settings;
use rastrum_window::{Anchor, App, AppError, Button, Event, Frame, Key, Modifiers, Next};

use crate::easel::Easel;
use crate::governor::{Effort, Governor};
use crate::keys::{Action, Binding, MOUSE_HELP};
use crate::loader::{Loader, Model, Progress};
use crate::overlay::{self, ERROR, FrameTime, PLAIN, WARNING};
use crate::playlist::{Item, Playlist};
use crate::screenshot;
use crate::show::Show;
use crate::style::Style;
use crate::subject::Subject;
use crate::{Console, Outcome};

/// How things stand with the playlist's current item.
enum Status {
    Loading,
    Shown { warnings: Vec<String> },
    Failed(String),
}

/// A line that stays until the next key or click.
enum Notice {
    Setting(&'static Binding),
    Text([u8; 3], String),
}

pub struct ViewerApp {
    playlist: Playlist,
    loader: Loader,
    console: &'static dyn Console,
    status: Status,
    /// While a file loads, this is still the one before.
    show: Show,
    shown_file: Option<PathBuf>,
    easel: Easel,
    job: RenderJob,
    style: Style,
    size: UVec2,
    pointer: Option<DVec2>,
    frame_time: FrameTime,
    notice: Option<Notice>,
    has_overlay: bool,
    has_help: bool,
    screenshots_due: u32,
    is_snapshot_due: bool,
}

impl ViewerApp {
    pub fn new(
        playlist: Playlist,
        loader: Loader,
        easel: Easel,
        job: RenderJob,
        console: &'static dyn Console,
    ) -> Self {
        let mut viewer = Self {
            playlist,
            loader,
            console,
            status: Status::Loading,
            show: Show::new(Subject::Model(Default::default()), &RenderJob::default()),
            shown_file: None,
            easel,
            style: Style::new(job.settings.clone()),
            job,
            size: UVec2::ONE,
            pointer: None,
            frame_time: FrameTime::default(),
            notice: None,
            has_overlay: true,
            has_help: false,
            screenshots_due: 0,
            is_snapshot_due: false,
        };
        viewer.open();
        viewer
    }

    /// A run that ends on a file that could not be shown has failed.
    pub fn finish(self) -> Outcome {
        match self.status {
            Status::Failed(_) => Err(format!("{} could not be shown", self.playlist.current().name()).into()),
            _ => Ok(()),
        }
    }

    fn open(&mut self) {
        match self.playlist.current() {
            Item::File(path) => {
                self.loader.follow(Some(path.clone()));
                self.status = Status::Loading;
            }
            Item::Demo(entry) => {
                self.loader.follow(None);
                (self.shown_file, self.status) = (None, Status::Shown { warnings: Vec::new() });
                match entry.open() {
                    Ok(demo) => self.start(Subject::Demo(demo)),
                    Err(error) => self.fail(error),
                }
            }
        }
    }

    fn start(&mut self, subject: Subject) {
        (self.show, self.easel.governor) = (Show::new(subject, &self.job), Governor::default());
    }

    fn take_reports(&mut self) {
        while let Some((path, progress)) = self.loader.next_report() {
            if !matches!(self.playlist.current(), Item::File(current) if *current == path) {
                continue;
            }
            let Progress::Done(outcome) = progress else {
                self.status = Status::Loading;
                continue;
            };
            let is_reload = self.shown_file.as_ref() == Some(&path);
            match outcome.map(|model| *model) {
                Ok(Model { scene, warnings }) => {
                    match is_reload {
                        true => self.show.replace(scene),
                        false => self.start(Subject::Model(scene.into())),
                    }
                    (self.shown_file, self.status) = (Some(path), Status::Shown { warnings });
                }
                // The last good version stays, while its author mends the file.
                Err(error) if is_reload => self.report(error),
                Err(error) => self.fail(error),
            }
        }
    }

    fn report(&mut self, error: impl std::fmt::Display) {
        self.console.error(&error.to_string());
        self.status = Status::Failed(printable(error));
    }

    /// Shows `error` and nothing else.
    fn fail(&mut self, error: impl std::fmt::Display) {
        (self.show, self.shown_file) =
            (Show::new(Subject::Model(Default::default()), &RenderJob::default()), None);
        self.report(error);
    }

    fn press(&mut self, key: Key, modifiers: Modifiers, is_repeat: bool) -> Next {
        if let Key::Char(character) = key
            && !(modifiers.control || modifiers.alt)
            && self.show.press(character)
        {
            return Next::Redraw;
        }
        let Some(binding) = Binding::find(key) else { return Next::Wait };
        let action = binding.action_with(modifiers);
        let Some(action) =
            action.filter(|&action| self.show.allows(action) && (!is_repeat || action.repeats()))
        else {
            return Next::Wait;
        };
        self.notice = Some(Notice::Setting(binding));
        match action {
            Action::Quit => return Next::Close,
            Action::Step(steps) if self.playlist.has_others() => {
                self.playlist.step(steps);
                self.open();
            }
            Action::Reload => self.open(),
            Action::Screenshot => self.screenshots_due += 1,
            Action::Snapshot => self.is_snapshot_due = true,
            Action::Overlay => self.has_overlay ^= true,
            Action::Help => self.has_help ^= true,
            Action::Deselect if self.has_help => self.has_help = false,
            _ => self.show.act(action, &mut self.style, self.size),
        }
        Next::Redraw
    }

    /// What the last click measured or selected.
    fn finding(&self, separator: &str) -> Option<String> {
        match self.show.ruler {
            Some(_) => overlay::measurement(&self.show),
            None => overlay::selection(&self.show).map(|lines| lines.join(separator)),
        }
    }

    fn save_screenshot(&mut self, frame: &mut Frame<'_>) {
        let saved = screenshot::save(frame, &self.playlist.current().name());
        let saved = saved.map(|path| format!("saved {}", path.display()));
        self.notice = Some(match saved.and_then(|line| Ok(self.console.line(&line).map(|()| line)?)) {
            Ok(line) => Notice::Text(PLAIN, line),
            Err(error) => {
                self.console.error(&error.to_string());
                Notice::Text(ERROR, printable(error))
            }
        });
    }

    fn print_snapshot(&mut self) {
        let (Some(file), Some(job)) = (&self.shown_file, self.show.snapshot(&self.easel)) else { return };
        self.notice = Some(match self.console.snapshot(file, &job) {
            Ok(()) => Notice::Text(PLAIN, "the command is in the terminal".into()),
            Err(error) => Notice::Text(ERROR, error.to_string()),
        });
    }

    fn draw_overlay(&self, frame: &mut Frame<'_>) {
        let caption = printable(self.playlist.caption());
        if self.has_overlay {
            let mut lines = vec![caption.clone()];
            if let Item::Demo(entry) = self.playlist.current() {
                lines.push(entry.description.into());
            }
            if matches!(self.status, Status::Shown { .. }) {
                lines.push(overlay::figures(&self.show.subject, &self.frame_time, self.easel.is_refining()));
                lines.extend(overlay::size(&self.show));
                lines.extend(overlay::tree(&self.show));
            }
            lines.extend(overlay::demo_keys(&self.show.subject));
            frame.label(Anchor::TopLeft, PLAIN, &lines.join("\n"));
            let setting = match &self.notice {
                Some(Notice::Setting(binding)) => overlay::setting(binding, &self.show, &self.style),
                _ => None,
            };
            match (&self.notice, setting, &self.status) {
                _ if self.has_help && self.show.scene().is_some() => {
                    frame.label(Anchor::BottomLeft, PLAIN, MOUSE_HELP)
                }
                (Some(Notice::Text(color, text)), ..) => frame.label(Anchor::BottomLeft, *color, text),
                (_, Some(setting), _) => frame.label(Anchor::BottomLeft, PLAIN, &setting),
                (.., Status::Shown { warnings }) => {
                    frame.label(Anchor::BottomLeft, WARNING, &overlay::warnings(warnings));
                }
                _ => {}
            }
            if let Some(text) = self.finding("\n") {
                frame.label(Anchor::BottomRight, PLAIN, &text);
            }
        }
        match &self.status {
            Status::Loading => frame.label(Anchor::Center, PLAIN, &format!("Loading {caption}")),
            Status::Failed(message) => frame.label(Anchor::Center, ERROR, message),
            Status::Shown { .. } => {}
        }
        if self.has_help {
            frame.label(Anchor::TopRight, PLAIN, &overlay::help(&self.show, &self.style));
        } else if self.has_overlay {
            let hint = if self.playlist.has_others() { "Right: next  h: help" } else { "h: help" };
            frame.label(Anchor::TopRight, PLAIN, hint);
        }
    }
}

impl App for ViewerApp {
    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<Next, AppError> {
        let screenshots = mem::take(&mut self.screenshots_due);
        let (pointer, least) =
            if screenshots == 0 { (self.pointer, Effort::Rough) } else { (None, Effort::Standard) };
        if let Err(error) = self.show.draw(frame, &mut self.easel, &self.style, pointer, least) {
            self.fail(format_args!("{}: {error}", self.playlist.current().name()));
            frame.pixels().fill(u32::from_be_bytes(Settings::default().background) >> 8);
        }
        self.frame_time.add(self.easel.taken, frame.time(), self.show.is_moving());
        (0..screenshots).for_each(|_| self.save_screenshot(frame));
        if mem::take(&mut self.is_snapshot_due) {
            self.print_snapshot();
        }
        self.draw_overlay(frame);
        Ok(Next::redraw_if(self.show.is_moving() || pointer != self.pointer))
    }

    fn event(&mut self, event: Event) -> Next {
        match event {
            Event::Key { key, modifiers, is_repeat } => return self.press(key, modifiers, is_repeat),
            Event::Resized(size) => self.size = size,
            Event::Woken => self.take_reports(),
            Event::Dropped(files) => {
                self.playlist.add(files);
                self.open();
            }
            _ => {
                let has_changed = self.show.follow(&event, &mut self.easel, self.size);
                match event {
                    Event::Hover(pointer) => self.pointer = pointer,
                    Event::Drag { .. } | Event::Zoom(_) => self.easel.governor.is_steered = true,
                    Event::Click { button: Button::Left, .. } => {
                        let printed = self.finding(", ").map(|line| self.console.line(&line));
                        self.notice =
                            printed.and_then(Result::err).map(|error| Notice::Text(ERROR, error.to_string()));
                    }
                    _ => {}
                }
                return Next::redraw_if(has_changed);
            }
        }
        Next::Redraw
    }

    fn title(&self) -> Option<String> {
        let state = match self.status {
            Status::Loading => " (loading)",
            Status::Shown { .. } => "",
            Status::Failed(_) => " (error)",
        };
        Some(format!("{}{state} - rastrum", printable(self.playlist.caption())))
    }
}
