//! Standard output, standard error and the exit code. Nothing else in loreport prints.

#![allow(clippy::disallowed_methods, reason = "the spinner has a thread of its own")]

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use loreport::{Colour, Outcome, Session};

/// How a command ended. The worst of several wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    /// Done, with nothing to report.
    Clean = 0,
    /// Data differs, errors were found, or there is a conflict.
    Found = 1,
    /// The job could not be done.
    Trouble = 2,
}

impl Status {
    pub(crate) fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::Clean }
    }
}

pub(crate) struct Terminal {
    spinner: Cell<Option<Spinner>>,
    output_failed: Cell<bool>,
    /// The flags of the command that is running. No message advises another.
    flags: Vec<String>,
    /// The path that starts this program.
    pub(crate) own_path: PathBuf,
}

impl Terminal {
    pub(crate) fn new(flags: Vec<String>, own_path: PathBuf) -> Self {
        let spinner = io::stderr().is_terminal().then(Spinner::after_a_second);
        Self { spinner: Cell::new(spinner), output_failed: Cell::new(false), flags, own_path }
    }

    /// The colour for a result that goes to `output`, or else to standard output.
    pub(crate) fn colour(&self, output: Option<&Path>) -> Colour {
        let is_file = output.is_some_and(|path| path.as_os_str() != "-");
        colour_of(if is_file { ColorChoice::Never } else { AutoStream::choice(&io::stdout()) })
    }

    /// Writes a report on what `session` has read to `output`, or else to standard output.
    pub(crate) fn deliver(
        &self,
        session: &Session<'_>,
        text: String,
        output: Option<&Path>,
    ) -> loreport::Result<()> {
        let plan = session.save_text(output.unwrap_or(Path::new("-")), text)?;
        self.print(&plan.commit_to_disk()?.output);
        Ok(())
    }

    /// Passes on what a job that writes has to say.
    pub(crate) fn report(&self, outcome: &Outcome) -> Status {
        self.print(&outcome.output);
        outcome.notes.iter().cloned().for_each(|note| self.note(note));
        Status::found_if(outcome.needs_attention)
    }

    pub(crate) fn note(&self, note: loreport::Note) {
        self.say(&note.for_flags(|name| self.has_flag(name)).to_string());
    }

    fn has_flag(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag == name)
    }

    /// Writes to standard output. A reader that has gone away is no error.
    pub(crate) fn print(&self, bytes: &[u8]) {
        self.stop_spinner();
        // A file's bytes must pass untouched, so escapes are never filtered out of them.
        let mut stdout = AutoStream::new(io::stdout().lock(), ColorChoice::AlwaysAnsi);
        let written = stdout.write_all(bytes).and_then(|()| stdout.flush());
        if let Err(error) = written
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.say(&format!("error: cannot write to standard output: {error}"));
            self.output_failed.set(true);
        }
    }

    /// Writes a message to standard error.
    pub(crate) fn say(&self, message: &str) {
        self.stop_spinner();
        // If standard error is gone too, there is nobody left to tell.
        let _ = writeln!(anstream::stderr(), "{}", message.trim_end());
    }

    pub(crate) fn fail(&self, error: &loreport::Error) -> Status {
        let error = error.clone().for_flags(|name| self.has_flag(name));
        self.say(&error.to_text(colour_of(AutoStream::choice(&io::stderr()))));
        if error.is_verdict() { Status::Found } else { Status::Trouble }
    }

    pub(crate) fn close(self) -> Status {
        self.stop_spinner();
        if self.output_failed.get() { Status::Trouble } else { Status::Clean }
    }

    fn stop_spinner(&self) {
        if let Some(Spinner { stop, thread }) = self.spinner.take() {
            drop(stop);
            // The thread only draws, so its failure changes nothing.
            let _ = thread.join();
        }
    }
}

fn colour_of(choice: ColorChoice) -> Colour {
    if choice == ColorChoice::Never { Colour::Off } else { Colour::On }
}

/// Shows that work is going on, once it has taken long enough for a person to wonder.
struct Spinner {
    stop: mpsc::Sender<()>,
    thread: JoinHandle<()>,
}

impl Spinner {
    fn after_a_second() -> Self {
        let (stop, stopped) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            let is_working = |wait| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            let style = ProgressStyle::with_template("{spinner} working, {elapsed}");
            let bar = ProgressBar::new_spinner();
            bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
            if is_working(Duration::from_secs(1)) {
                while is_working(Duration::from_millis(100)) {
                    bar.tick();
                }
            }
            bar.finish_and_clear();
        });
        Self { stop, thread }
    }
}
