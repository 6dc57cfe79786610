//! The one loop that renders a text, counts it exactly, and gives back what does not fit.

use super::room::Room;
use super::size::Size;

/// A text that is not final yet, because it may have to become shorter.
pub trait Draft {
    /// What the caller needs to know of a rendering besides its text.
    type Details;
    type Error;

    /// Writes the text as it now stands.
    fn render(&mut self) -> Result<(String, Self::Details), Self::Error>;

    /// Gives something up, because the last rendering was too large. A draft that has nothing left
    /// to give up must fail or render as empty, or else [`fit`] would never end.
    fn give_back(&mut self, overflow: Overflow) -> Result<(), Self::Error>;
}

/// The measurements of a rendering that was too large.
#[derive(Debug, Clone, Copy)]
pub struct Overflow {
    pub size: Size,
    /// How far it passed each limit.
    pub excess: Size,
}

/// A rendering that is within its limits.
#[derive(Debug)]
pub struct Fitted<Details> {
    pub text: String,
    /// The exact size of the text.
    pub size: Size,
    pub details: Details,
}

/// The first rendering of `draft` that is within the limits of `room`. A rendering is the whole
/// text, so it replaces whatever the room had counted as used.
pub fn fit<D: Draft>(draft: &mut D, room: Room) -> Result<Fitted<D::Details>, D::Error> {
    loop {
        let (text, details) = draft.render()?;
        let size = room.size_of(&text);
        let filled = room.with_used(size);
        if !filled.is_overfull() {
            return Ok(Fitted {
                text,
                size,
                details,
            });
        }
        draft.give_back(Overflow {
            size,
            excess: filled.excess(),
        })?;
    }
}

/// Removes the last of the `taken` pieces until about `excess` is free, and returns them.
pub(crate) fn give_back_newest<T>(taken: &mut Vec<(T, Size)>, mut excess: Size) -> Vec<T> {
    let mut given_back = Vec::new();
    while excess != Size::default()
        && let Some((newest, size)) = taken.pop()
    {
        given_back.push(newest);
        excess = excess.saturating_sub(size);
    }
    given_back
}
