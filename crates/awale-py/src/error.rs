//! The crates' errors as Python exceptions: `ValueError` for bad input, `OSError` for files, and
//! `RuntimeError` for the rest.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;
use std::str::FromStr;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// An exception on its way to Python.
#[derive(Debug, thiserror::Error)]
#[error("Python raised")]
pub struct Raised(#[from] PyErr);

pub type Result<T, E = Raised> = std::result::Result<T, E>;

impl Raised {
    pub fn value(message: impl Display) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }

    pub fn runtime(message: impl Display) -> Self {
        Self(PyRuntimeError::new_err(message.to_string()))
    }

    /// The subclass of `OSError` that fits `cause`.
    fn file(cause: &io::Error, message: impl Display) -> Self {
        Self(io::Error::new(cause.kind(), message.to_string()).into())
    }
}

/// An argument that must lie in `range`. Taking it wide lets a negative one be refused by name.
pub fn whole<T>(name: &str, value: i128, range: RangeInclusive<T>) -> Result<T>
where
    T: FromStr + PartialOrd + Display,
{
    Ok(awale_env::spec::number(name, &value.to_string(), range)?)
}

/// Issues each as a `UserWarning`.
pub fn warn(py: Python<'_>, texts: impl IntoIterator<Item = impl Display>) -> Result<()> {
    for text in texts {
        py.import("awale._warning")?.call_method1("warn", (text.to_string(),))?;
    }
    Ok(())
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

impl From<pythonize::PythonizeError> for Raised {
    fn from(error: pythonize::PythonizeError) -> Self {
        Self(error.into())
    }
}

impl From<io::Error> for Raised {
    fn from(error: io::Error) -> Self {
        Self(error.into())
    }
}

impl From<awale_env::Error> for Raised {
    fn from(error: awale_env::Error) -> Self {
        Self::value(error)
    }
}

impl From<awale_net::Error> for Raised {
    fn from(error: awale_net::Error) -> Self {
        match &error {
            awale_net::Error::Read { cause, .. } => Self::file(cause, &error),
            _ => Self::value(error),
        }
    }
}

impl From<awale_arena::Error> for Raised {
    fn from(error: awale_arena::Error) -> Self {
        use awale_arena::Error;
        match error {
            Error::Model(error) => error.into(),
            Error::File(error) => error.into(),
            Error::Player(_) | Error::Forfeit(_) => Self::runtime(error),
            _ => Self::value(error),
        }
    }
}

impl From<awale_system::Error> for Raised {
    fn from(error: awale_system::Error) -> Self {
        match &error {
            awale_system::Error::Io { cause, .. } => Self::file(cause, &error),
            awale_system::Error::InUse { .. } => {
                Self::value(format!("{error}: stop it, or pass another folder as `out`"))
            }
            awale_system::Error::Malformed { .. } => Self::value(error),
        }
    }
}

impl From<awale_run::Error> for Raised {
    fn from(error: awale_run::Error) -> Self {
        use awale_run::Error;
        let advice = match error {
            Error::System(error) => return error.into(),
            Error::HoldsRun(_) => ": pass resume=True to continue it, or another folder as `out`",
            Error::HoldsSweep(_) => ": pass another folder as `out`",
            Error::NoState(_) => {
                ": restore that, or pass another folder as `out`, where the override \
                 `network.start_from` can go on from its model"
            }
            _ => "",
        };
        Self::value(format!("{error}{advice}"))
    }
}

impl From<awale_train::Error> for Raised {
    fn from(error: awale_train::Error) -> Self {
        use awale_train::Error;
        match error {
            Error::Arena(error) => error.into(),
            Error::File(error) => error.into(),
            Error::Folder(error) => error.into(),
            Error::Source(cause) => cause.downcast().map_or_else(Self::runtime, |raised| *raised),
            Error::Diverged | Error::Interrupted => Self::runtime(error),
            _ => Self::value(error),
        }
    }
}

impl From<awale_sweep::Error> for Raised {
    fn from(error: awale_sweep::Error) -> Self {
        use awale_sweep::Error;
        match error {
            Error::Arena(error) => error.into(),
            Error::Config(error) => error.into(),
            Error::File(error) => error.into(),
            Error::Setup(_) => Self::value(error),
            Error::SingleRun(_) => Self::value(format!("{error}: pass another folder as `out`")),
            Error::OtherSettings { .. } => {
                Self::value(format!("{error}: change it back, or pass another folder as `out`"))
            }
            _ => Self::runtime(error),
        }
    }
}
