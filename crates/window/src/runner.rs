//! The frame loop, between winit and an app.

use std::mem;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Instant;

use rastrum_math::{UVec2, uvec2};
use rastrum_raster::MAX_SIZE;
use softbuffer::{Context, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Window, WindowId};

use crate::input::Input;
use crate::pace::Pace;
use crate::{App, Error, Event, Frame, Next};

pub(crate) struct Runner<'a> {
    app: &'a mut dyn App,
    title: String,
    first_size: UVec2,
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    /// As last reported, since asking X11 takes a round trip. A side is 0 while the window is minimised.
    size: UVec2,
    scale: f64,
    is_hidden: bool,
    input: Input,
    pace: Pace,
    opened: Instant,
    /// The earliest time that a frame has been asked for since the last.
    wanted: Option<Instant>,
    is_closing: bool,
    failure: Option<Error>,
}

impl<'a> Runner<'a> {
    pub fn new(app: &'a mut dyn App, title: String, first_size: UVec2) -> Self {
        let now = Instant::now();
        Self {
            app,
            title,
            first_size: first_size.clamp(UVec2::ONE, UVec2::splat(MAX_SIZE)),
            surface: None,
            size: UVec2::ZERO,
            scale: 1.0,
            is_hidden: false,
            input: Input::default(),
            pace: Pace::new(None, now),
            opened: now,
            wanted: None,
            is_closing: false,
            failure: None,
        }
    }

    pub fn finish(self) -> Result<(), Error> {
        self.failure.map_or(Ok(()), Err)
    }

    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let size = LogicalSize::new(self.first_size.x, self.first_size.y);
        let attributes = Window::default_attributes().with_title(plain(&self.title)).with_inner_size(size);
        let window = Rc::new(events.create_window(attributes).map_err(Error::system)?);
        let context = Context::new(window.clone()).map_err(Error::system)?;
        self.surface = Some(Surface::new(&context, window.clone()).map_err(Error::system)?);
        self.scale = window.scale_factor();
        self.resize(window.inner_size());
        self.follow_display();
        Ok(())
    }

    fn resize(&mut self, size: PhysicalSize<u32>) {
        let size = uvec2(size.width, size.height).min(UVec2::splat(MAX_SIZE));
        if mem::replace(&mut self.size, size) != size && size.min_element() > 0 {
            self.send(Event::Resized(size));
        }
        self.ask(Next::Redraw);
    }

    fn follow_display(&mut self) {
        let display = self.surface.as_ref().and_then(|surface| surface.window().current_monitor());
        self.pace = Pace::new(display.and_then(|display| display.refresh_rate_millihertz()), self.pace.due());
    }

    fn draw(&mut self) -> Result<(), Error> {
        let (Some(surface), Some(width), Some(height)) =
            (&mut self.surface, NonZeroU32::new(self.size.x), NonZeroU32::new(self.size.y))
        else {
            return Ok(());
        };
        self.pace.begin_frame(Instant::now());
        let window = surface.window().clone();
        surface.resize(width, height).map_err(Error::system)?;
        let mut buffer = surface.buffer_mut().map_err(Error::system)?;
        let time = self.opened.elapsed().as_secs_f64();
        let mut frame = Frame { pixels: &mut buffer, size: self.size, scale: self.scale, time };
        let next = self.app.draw(&mut frame).map_err(Error::App)?;
        window.pre_present_notify();
        buffer.present().map_err(Error::system)?;
        if let Some(title) = self.app.title().filter(|title| *title != self.title) {
            window.set_title(&plain(&title));
            self.title = title;
        }
        self.wanted = None;
        self.ask(next);
        Ok(())
    }

    fn send(&mut self, event: Event) {
        let next = self.app.event(event);
        self.ask(next);
    }

    fn ask(&mut self, next: Next) {
        let time = match next {
            Next::Wait | Next::Close => None,
            Next::Redraw => Some(Instant::now()),
            Next::RedrawAfter(delay) => Instant::now().checked_add(delay),
        };
        self.wanted = self.wanted.into_iter().chain(time).min();
        self.is_closing |= next == Next::Close;
    }

    fn close_if_failed(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            self.ask(Next::Close);
        }
    }
}

impl ApplicationHandler for Runner<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        // This may come more than once.
        if self.surface.is_none() {
            let opened = self.open(events);
            self.close_if_failed(opened);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.send(Event::Woken);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            _ if self.is_closing => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.ask(Next::Close),
            WindowEvent::RedrawRequested => {
                let drawn = self.draw();
                self.close_if_failed(drawn);
            }
            WindowEvent::Resized(size) => self.resize(size),
            WindowEvent::Moved(_) => self.follow_display(),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.scale = scale_factor;
                self.follow_display();
                self.ask(Next::Redraw);
            }
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            _ => {
                if let Some(event) = self.input.translate(event, self.scale) {
                    self.send(event);
                }
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        for event in self.input.settle() {
            self.send(event);
        }
        if self.is_closing {
            return events.exit();
        }
        let can_show = !self.is_hidden && self.size.min_element() > 0;
        let mut due = self.wanted.filter(|_| can_show).map(|wanted| wanted.max(self.pace.due()));
        if let Some(surface) = &self.surface
            && due.take_if(|due| *due <= Instant::now()).is_some()
        {
            // Wayland holds this back until the display is ready, and for good while the window is hidden.
            surface.window().request_redraw();
            self.wanted = None;
        }
        events.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The window must go before the connection that it was made on.
        self.surface = None;
    }
}

/// `title` as the window systems can take it: a zero byte makes winit panic, and Wayland ends a program whose
/// message is longer than 4096 bytes.
fn plain(title: &str) -> String {
    title.chars().filter(|character| !character.is_control()).take(500).collect()
}
