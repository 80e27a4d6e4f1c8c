//! A series of questions in one link, and the edits that move between them.
//!
//! The current question has a text input, count inputs and setting inputs. Each earlier question has the same inputs
//! with a suffix: `_1`, `_2`. A count belongs to the exact text of its question, because one letter can separate two
//! questions ("ever" and "never").

use serde::{Deserialize, Serialize};

use crate::link::Link;
use crate::number_parser;

/// The inputs that make up one question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct QuestionSchema {
    pub text_input: String,
    pub default_text: String,
    /// The length of the longest valid text, in characters.
    pub max_text_length: usize,
    /// A new question starts without these.
    pub count_inputs: Vec<String>,
    /// A new question inherits these.
    pub setting_inputs: Vec<String>,
}

impl QuestionSchema {
    /// The trimmed text of the current question.
    pub fn get_question<'a>(&'a self, link: &'a Link) -> &'a str {
        link.get(&self.text_input).unwrap_or(&self.default_text).trim()
    }

    /// The input suffix of each earlier question, from the least to the most recently open.
    pub fn list_suffixes(&self, has_input: impl Fn(&str) -> bool) -> Vec<String> {
        (0..)
            .map(format_suffix)
            .take_while(|suffix| has_input(&format!("{}{suffix}", self.text_input)))
            .collect()
    }

    /// Whether any count is non-zero. Unparsable text counts as non-zero, so that it is not discarded.
    pub fn has_count(&self, link: &Link) -> bool {
        let mut texts = self.count_inputs.iter().filter_map(|name| link.get(name));
        texts.any(|text| !text.trim().is_empty() && !matches!(number_parser::parse_count(text), Ok(0)))
    }

    /// Changes the question to `text`. A non-zero count stays with the question that it was made for.
    /// If `text` is an earlier question, its counts and settings are restored; otherwise the counts start empty.
    pub fn switch_question(&self, link: &Link, text: &str) -> Link {
        let current_text = self.get_question(link);
        // A count under an invalid question has no text to be stored with.
        let is_invalid = !(1..=self.max_text_length).contains(&current_text.chars().count());
        if current_text == text.trim() || (is_invalid && self.has_count(link)) {
            return link.clone().with(&self.text_input, text);
        }
        let mut history = QuestionHistory::parse(self, link);
        let next = match history.find_index(text) {
            Some(index) => history.earlier.remove(index),
            None => self
                .count_inputs
                .iter()
                .fold(history.current.clone(), |question, name| question.without(name)),
        };
        history.replace_current(next.with(&self.text_input, text));
        history.into_link()
    }

    /// Starts a question with empty counts and an unused placeholder text, such as "Question 2".
    pub fn start_next_question(&self, link: &Link) -> Link {
        let history = QuestionHistory::parse(self, link);
        let mut number = history.earlier.len() + usize::from(self.has_count(link)) + 1;
        loop {
            let text = format!("Question {number}");
            if text != self.get_question(link) && history.find_index(&text).is_none() {
                return self.switch_question(link, &text);
            }
            number += 1;
        }
    }

    /// Makes the earlier question at `index` the current one.
    pub fn open_earlier_question(&self, link: &Link, index: usize) -> Link {
        let mut history = QuestionHistory::parse(self, link);
        let next = history.earlier.remove(index);
        history.replace_current(next);
        history.into_link()
    }

    /// Treats the current text as a correction of the last earlier question, whose counts and settings it takes.
    pub fn reword_last_question(&self, link: &Link) -> Link {
        let mut history = QuestionHistory::parse(self, link);
        if let Some(last) = history.earlier.pop() {
            history.current = last.with(&self.text_input, self.get_question(link));
        }
        history.into_link()
    }

    fn has_input(&self, name: &str) -> bool {
        name == self.text_input
            || self
                .count_inputs
                .iter()
                .chain(&self.setting_inputs)
                .any(|input| input == name)
    }
}

fn format_suffix(index: usize) -> String {
    format!("_{}", index + 1)
}

/// A link split by question. Each question is a link of its own inputs, without a suffix.
struct QuestionHistory<'a> {
    schema: &'a QuestionSchema,
    /// The route, and the inputs that belong to no question.
    shared: Link,
    current: Link,
    earlier: Vec<Link>,
}

impl<'a> QuestionHistory<'a> {
    fn parse(schema: &'a QuestionSchema, link: &Link) -> Self {
        let suffixes = schema.list_suffixes(|name| link.get(name).is_some());
        let mut history = Self {
            schema,
            shared: Link::new(link.route()),
            current: Link::default().with(&schema.text_input, &schema.default_text),
            earlier: vec![Link::default(); suffixes.len()],
        };
        for (name, text) in link.inputs() {
            history.insert_input(name, text.to_owned(), &suffixes);
        }
        history
    }

    fn insert_input(&mut self, name: &str, text: String, suffixes: &[String]) {
        for (question, suffix) in self.earlier.iter_mut().zip(suffixes) {
            if let Some(base_name) = name.strip_suffix(suffix)
                && self.schema.has_input(base_name)
            {
                question.set(base_name, text);
                return;
            }
        }
        if self.schema.has_input(name) {
            self.current.set(name, text);
        } else {
            self.shared.set(name, text);
        }
    }

    fn find_index(&self, text: &str) -> Option<usize> {
        self.earlier
            .iter()
            .position(|question| self.schema.get_question(question) == text.trim())
    }

    /// The replaced question is stored only if it has a count.
    fn replace_current(&mut self, next: Link) {
        let previous = std::mem::replace(&mut self.current, next);
        if self.schema.has_count(&previous) {
            self.earlier.push(previous);
        }
    }

    fn into_link(self) -> Link {
        let mut link = self.shared;
        for (name, text) in self.current.inputs() {
            link.set(name, text.to_owned());
        }
        for (index, question) in self.earlier.iter().enumerate() {
            for (name, text) in question.inputs() {
                link.set(&format!("{name}{}", format_suffix(index)), text.to_owned());
            }
        }
        link
    }
}
