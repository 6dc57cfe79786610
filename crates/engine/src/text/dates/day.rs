//! A day as it is written, and the day or the fault that reading it gives.

use jiff::civil::Date;
use tomc_messages::{Message, message};

/// A day as one stamp gives it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum WrittenDay {
    Known(Date),
    Numbers(Readings),
    /// The word "today", which says no more than a missing date does.
    Today,
    Unreadable(DateFault),
}

/// The days that three numbers such as 02/03/26 can mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Readings {
    pub(super) day_first: Option<Date>,
    pub(super) month_first: Option<Date>,
    pub(super) year_first: Option<Date>,
    /// People who join the numbers with dots put the day first.
    pub(super) is_dotted: bool,
}

/// When a message was written, as far as its source tells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum MessageDate {
    #[default]
    NotGiven,
    Day(Date),
    /// The source gives a date, but not one that names a single day. It must not be taken for
    /// today.
    Unreadable(DateFault),
}

/// Why a written date names no single day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DateFault {
    AmbiguousOrder,

    AmbiguousYear,

    Incomplete,

    Unrecognised,
}

impl DateFault {
    /// The fault, as the rest of a sentence about the date.
    pub fn message(self) -> Message {
        match self {
            Self::AmbiguousOrder => message!(engine.date_ambiguous_order),
            Self::AmbiguousYear => message!(engine.date_ambiguous_year),
            Self::Incomplete => message!(engine.date_incomplete),
            Self::Unrecognised => message!(engine.date_unrecognised),
        }
    }

    /// Whether the date can be read, but as more than one day.
    pub fn is_ambiguous(self) -> bool {
        matches!(self, Self::AmbiguousOrder | Self::AmbiguousYear)
    }
}

impl MessageDate {
    /// Returns the day, if one is known.
    pub fn day(self) -> Option<Date> {
        match self {
            Self::Day(day) => Some(day),
            Self::NotGiven | Self::Unreadable(_) => None,
        }
    }

    pub(crate) fn fault(self) -> Option<DateFault> {
        match self {
            Self::Unreadable(fault) => Some(fault),
            Self::NotGiven | Self::Day(_) => None,
        }
    }
}

impl From<Option<Date>> for MessageDate {
    fn from(day: Option<Date>) -> Self {
        day.map_or(Self::NotGiven, Self::Day)
    }
}
