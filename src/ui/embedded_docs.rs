//! The terms of the glossary, which `build.rs` lists.

pub const TERMS: &[GlossaryTerm] = &include!(concat!(env!("OUT_DIR"), "/terms.rs"));

/// An entry of `docs/glossary.md`.
pub struct GlossaryTerm {
    pub id: &'static str,
    pub title: &'static str,
    /// The phrases that link to it.
    pub keywords: &'static [&'static str],
}

impl GlossaryTerm {
    /// The byte offset of its first keyword in `text`. A keyword in lower case matches either case.
    pub fn find_in(&self, text: &SearchText<'_>) -> Option<usize> {
        self.keywords
            .iter()
            .filter_map(|keyword| text.select_case(keyword).find(keyword))
            .min()
    }
}

/// A text that is searched for many keywords, and so is converted to lower case once.
pub struct SearchText<'a> {
    original: &'a str,
    lowercase: String,
}

impl<'a> SearchText<'a> {
    pub fn new(original: &'a str) -> Self {
        Self {
            original,
            lowercase: original.to_ascii_lowercase(),
        }
    }

    fn select_case(&self, keyword: &str) -> &str {
        if keyword.bytes().any(|byte| byte.is_ascii_uppercase()) {
            self.original
        } else {
            &self.lowercase
        }
    }
}
