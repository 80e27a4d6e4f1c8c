//! The error of a tool's run.

/// Proof that an error message has been recorded in the form.
///
/// Only [`super::Form::set_error`] creates one, so a run cannot end early without telling the user why.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct FormError(pub(super) ());

/// A value read from a form, or computed from such values.
pub type FormResult<T> = Result<T, FormError>;

/// An error that can be worded for the user of a page.
///
/// This is separate from `Display`, so that a message written for programmers cannot reach a field by accident.
pub trait UserMessage {
    /// One or more full sentences.
    fn to_user_message(&self) -> String;
}

impl UserMessage for str {
    fn to_user_message(&self) -> String {
        self.to_owned()
    }
}

impl UserMessage for String {
    fn to_user_message(&self) -> String {
        self.clone()
    }
}

impl<T: UserMessage + ?Sized> UserMessage for &T {
    fn to_user_message(&self) -> String {
        T::to_user_message(self)
    }
}
