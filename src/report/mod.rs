//! A result as plain data: a headline, then metrics, figures, tables and notes.

mod action;
mod classroom;
mod figure;
mod metric;
mod notation;
mod number;
mod table;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use action::Action;
pub use classroom::{Classroom, CounterButton, Outcome, PlayerStep, StepNavigation};
pub use figure::{Axis, BandPoint, ColourRole, Figure, Mark, Point, ROW_NAME_SEPARATOR, Scale, Shape, Strip, Whisker};
pub use metric::{KeyedNumber, Metric};
pub use notation::Rounding;
pub use number::{BoundFormat, Number};
pub use table::{Cell, Row, Table, remove_empty_columns};

/// Everything that a page shows for one set of inputs.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Report {
    /// The answer, in one sentence.
    pub headline: String,
    /// What follows from it, in a sentence or two.
    pub detail: String,
    pub blocks: Vec<Block>,
    /// A paragraph for a paper's methods section. The page appends the link.
    pub methods: String,
}

/// One part of a report. Blocks display in order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Heading(String),
    Paragraph(String),
    Metrics(Vec<Metric>),
    Note(Note),
    Actions(Vec<Action>),
    Figure(Arc<Figure>),
    Table(Arc<Table>),
    /// The user's text, with what was found in it.
    AnnotatedText(Vec<TextSpan>),
    Classroom(Classroom),
    Collapsible(CollapsibleSection),
}

/// Blocks that most readers do not need, such as alternative methods. They start hidden, and do not nest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CollapsibleSection {
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TextSpan {
    pub text: String,
    pub finding: Option<FindingMarker>,
}

/// Marks a [`TextSpan`] as a numbered finding.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FindingMarker {
    pub number: u32,
    /// Whether the check found a problem with it.
    pub is_flagged: bool,
}

impl Block {
    pub fn as_table(&self) -> Option<&Arc<Table>> {
        match self {
            Self::Table(table) => Some(table),
            _ => None,
        }
    }

    pub fn as_figure(&self) -> Option<&Arc<Figure>> {
        match self {
            Self::Figure(figure) => Some(figure),
            _ => None,
        }
    }

    pub fn as_metrics(&self) -> Option<&[Metric]> {
        match self {
            Self::Metrics(metrics) => Some(metrics),
            _ => None,
        }
    }

    pub fn as_note(&self) -> Option<&Note> {
        match self {
            Self::Note(note) => Some(note),
            _ => None,
        }
    }
}

/// Replaces the table in `blocks` that has the id of `table`. Returns whether there is one.
pub fn replace_table(blocks: &mut [Block], table: &Arc<Table>) -> bool {
    for block in blocks {
        if let Block::Collapsible(section) = block
            && replace_table(&mut section.blocks, table)
        {
            return true;
        }
        if block.as_table().is_some_and(|visible| visible.id == table.id) {
            *block = Block::Table(table.clone());
            return true;
        }
    }
    false
}

impl Report {
    pub fn new(headline: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            headline: headline.into(),
            detail: detail.into(),
            ..Self::default()
        }
    }

    pub fn add_heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    pub fn add_paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// Adds a row of key numbers. `None` items are skipped.
    pub fn add_metrics(&mut self, metrics: impl IntoIterator<Item = impl Into<Option<Metric>>>) {
        self.blocks
            .push(Block::Metrics(metrics.into_iter().filter_map(Into::into).collect()));
    }

    /// Adds information that helps to interpret the result.
    pub fn add_note(&mut self, text: impl Into<String>, action: Option<Action>) {
        self.blocks.push(Block::Note(Note {
            is_warning: false,
            text: text.into(),
            action,
        }));
    }

    /// Adds a caveat that the reader must know before using the result.
    pub fn add_warning(&mut self, text: impl Into<String>, action: Option<Action>) {
        self.blocks.push(create_warning(text.into(), action));
    }

    /// As [`Self::add_warning`], but above every block, for a caveat on the whole result.
    pub fn prepend_warning(&mut self, text: impl Into<String>, action: Option<Action>) {
        self.blocks.insert(0, create_warning(text.into(), action));
    }

    /// Adds a row of buttons. `None` items are skipped.
    pub fn add_actions(&mut self, actions: impl IntoIterator<Item = impl Into<Option<Action>>>) {
        self.blocks
            .push(Block::Actions(actions.into_iter().filter_map(Into::into).collect()));
    }

    pub fn add_figure(&mut self, figure: Figure) {
        self.blocks.push(Block::Figure(Arc::new(figure)));
    }

    pub fn add_table(&mut self, table: Table) {
        self.blocks.push(Block::Table(Arc::new(table)));
    }

    /// Adds a collapsed section that holds the blocks which `add_blocks` adds to an empty report.
    pub fn add_collapsible(&mut self, title: impl Into<String>, add_blocks: impl FnOnce(&mut Self)) {
        let mut section = Self::default();
        add_blocks(&mut section);
        if !section.blocks.is_empty() {
            self.blocks.push(Block::Collapsible(CollapsibleSection {
                title: title.into(),
                blocks: section.blocks,
            }));
        }
    }

    /// Every block, with the contents of a collapsible section in its place.
    pub fn all_blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().flat_map(|block| match block {
            Block::Collapsible(section) => section.blocks.as_slice(),
            _ => std::slice::from_ref(block),
        })
    }

    /// As [`replace_table`], in this report.
    pub fn replace_table(&mut self, table: &Arc<Table>) -> bool {
        replace_table(&mut self.blocks, table)
    }

    pub fn tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.all_blocks().filter_map(Block::as_table)
    }

    pub fn figures(&self) -> impl Iterator<Item = &Arc<Figure>> {
        self.all_blocks().filter_map(Block::as_figure)
    }

    pub fn metrics(&self) -> impl Iterator<Item = &Metric> {
        self.all_blocks().filter_map(Block::as_metrics).flatten()
    }

    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        self.all_blocks().filter_map(Block::as_note)
    }

    /// Every number in the metrics, and then in the visible rows of the tables.
    pub fn numbers(&self) -> impl Iterator<Item = &KeyedNumber> {
        let metric_numbers = self.metrics().flat_map(|metric| &metric.numbers);
        let cells = self.tables().flat_map(|table| &table.rows).flat_map(|row| &row.cells);
        metric_numbers.chain(cells.filter_map(Cell::as_number))
    }

    /// Those of [`Self::numbers`] that have a key, each with its key.
    pub fn keyed_numbers(&self) -> impl Iterator<Item = (&str, Number)> {
        self.numbers()
            .filter_map(|keyed| Some((keyed.key.as_deref()?, keyed.number)))
    }
}

/// A remark or a warning, with an optional link that acts on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub is_warning: bool,
    pub text: String,
    pub action: Option<Action>,
}

fn create_warning(text: String, action: Option<Action>) -> Block {
    Block::Note(Note {
        is_warning: true,
        text,
        action,
    })
}
