//! Wording near a report that changes what its p-value means: one-sided tests and adjusted p-values.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::pairing::{is_same_report, is_sentence_end};
use crate::stats::evidence::reported::{Sidedness, Test};

/// The most bytes of a sentence that are searched on each side of a report.
const SENTENCE_WINDOW: usize = 400;
/// The most bytes between a report and wording that is taken to describe it for certain.
const MAX_QUALIFIER_DISTANCE: usize = 100;
/// The longest line that `R_ALTERNATIVE` matches.
const MAX_R_ALTERNATIVE_BYTES: usize = 160;
/// How many words next to a mention are searched for words that qualify it.
const NEARBY_WORD_COUNT: usize = 4;
const ADJUSTMENT_TERMS: [&str; 22] = [
    "bonf",
    " holm",
    "pholm",
    "tukey",
    "sidak",
    "šidák",
    "scheff",
    "dunnett",
    "benjamini",
    "games-howell",
    "fdr",
    "fwe",
    "greenhouse-",
    "huynh",
    "padj",
    "p adj",
    "p-adj",
    "pcorr",
    "adjusted p ",
    " corrected p ",
    ", corrected",
    "multiple comparisons",
];

/// Wording that gives a p-value another null value or another method than the estimate beside it.
const OTHER_TEST_TERMS: [&str; 8] = [
    "inferior",
    "equivalence",
    "margin ",
    "bootstrap",
    "permutation",
    "posterior",
    "mann-whitney",
    "wilcoxon",
];

/// The line that R prints under a one-sided test.
static R_ALTERNATIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^ alternative hypothesis: true [^=]{1,100}? is (?:greater|less) than").expect("a fixed pattern")
});

/// One occurrence of "one-tailed", "two-sided" or a variant.
struct SidednessMention {
    span: Range<usize>,
    is_one_sided: bool,
    /// Whether it lies in or directly after a report, and so describes no other.
    is_attached: bool,
}

pub struct Qualifiers {
    /// The normalised text in ASCII lower case, at the same byte offsets.
    text: String,
    sentence_ends: Vec<usize>,
    mentions: Vec<SidednessMention>,
    /// Whether a sentence such as "All tests were one-tailed" covers the whole text.
    is_one_sided_by_default: bool,
    previous_report_end: usize,
}

/// The mention that ends with `suffix` at byte `index` of `text`, if it describes a test.
fn parse_mention(text: &str, index: usize, suffix: &str) -> Option<SidednessMention> {
    let before = text[..index].trim_end_matches([' ', '-']);
    let count = ["one", "1", "single", "two", "2"]
        .into_iter()
        .find(|count| before.ends_with(count))?;
    let start = before.len() - count.len();
    let after = text[index + suffix.len()..].trim_start_matches(char::is_alphabetic);
    // "A one-sided headache" and "a one-sided 95% CI" describe no test.
    let names_test = after
        .split([' ', '-', '='])
        .take(NEARBY_WORD_COUNT + 1)
        .any(|word| ["p", "t", "z"].contains(&word) || word.starts_with("test") || word.starts_with("hypothes"));
    let is_attributive = after
        .strip_prefix(' ')
        .is_some_and(|next| next.starts_with(char::is_alphanumeric));
    let is_predicate = [" were ", " are ", " was ", " is "]
        .iter()
        .any(|verb| text[..start].ends_with(verb));
    if suffix == "sided" && is_attributive && !names_test && !is_predicate {
        return None;
    }
    let is_negated = text[..start]
        .rsplit(' ')
        .take(NEARBY_WORD_COUNT)
        .any(|word| ["no", "never", "than", "instead", "unless"].contains(&word))
        || ["not ", "not use ", "not use a "]
            .iter()
            .any(|negation| text[..start].ends_with(negation));
    let is_one_sided = !["two", "2"].contains(&count);
    if is_negated {
        return None;
    }
    Some(SidednessMention {
        span: start..text.len() - after.len(),
        is_one_sided,
        is_attached: false,
    })
}

impl Qualifiers {
    pub fn new(normalized_text: &str) -> Self {
        let text = normalized_text.to_ascii_lowercase();
        let terminators = normalized_text.match_indices(['.', '?', '!']).map(|(index, _)| index);
        let sentence_ends = terminators
            .filter(|&index| is_sentence_end(normalized_text, index))
            .collect();
        let suffixes = text.match_indices("tail").chain(text.match_indices("sided"));
        let mut mentions: Vec<SidednessMention> = suffixes
            .filter_map(|(index, suffix)| parse_mention(&text, index, suffix))
            .collect();
        mentions.sort_by_key(|mention| mention.span.start);
        let mut qualifiers = Self {
            text,
            sentence_ends,
            mentions,
            is_one_sided_by_default: false,
            previous_report_end: 0,
        };
        qualifiers.is_one_sided_by_default = qualifiers.mentions.iter().any(|mention| {
            let sentence = &qualifiers.text[qualifiers.find_sentence(&mention.span)];
            let is_general = ["tests", "values", "analyses"]
                .iter()
                .any(|plural| sentence.contains(plural));
            mention.is_one_sided && is_general && !sentence.contains('=')
        });
        qualifiers
    }

    /// The sentence around `span`, cut to `SENTENCE_WINDOW` bytes on each side.
    fn find_sentence(&self, span: &Range<usize>) -> Range<usize> {
        let earlier_count = self.sentence_ends.partition_point(|&end| end < span.start);
        let start = self.sentence_ends[..earlier_count].last().map_or(0, |end| end + 1);
        let end = self.sentence_ends[earlier_count..]
            .iter()
            .copied()
            .find(|&end| end >= span.end);
        let start = start.max(span.start.saturating_sub(SENTENCE_WINDOW));
        let end = end.unwrap_or(usize::MAX).min(span.end + SENTENCE_WINDOW);
        self.text.ceil_char_boundary(start)..self.text.floor_char_boundary(end)
    }

    /// The sentence around `span`, with the previous one if that reports no value: "We used a one-tailed test."
    fn find_scope(&self, span: &Range<usize>) -> Range<usize> {
        let sentence = self.find_sentence(span);
        let previous_end = sentence.start.saturating_sub(1);
        let previous = self.find_sentence(&(previous_end..previous_end));
        if self.text[previous.clone()].contains(['=', '<']) {
            sentence
        } else {
            previous.start..sentence.end
        }
    }

    /// Whether the text says that the p-value of the report at `span` is adjusted for multiplicity or sphericity.
    pub fn is_adjusted(&self, span: &Range<usize>) -> bool {
        let scope = &self.text[self.find_scope(span)];
        !self.text[span.clone()].contains("uncorrected") && ADJUSTMENT_TERMS.iter().any(|term| scope.contains(term))
    }

    /// Whether the p-value at `span` may test another null value, or use another method, than its estimate.
    pub fn mentions_other_test(&self, span: &Range<usize>) -> bool {
        let scope = &self.text[self.find_scope(span)];
        OTHER_TEST_TERMS.iter().any(|term| scope.contains(term))
    }

    /// The sidedness of an estimate or a bare p-value at `span`. Unlike `resolve_sidedness`, it claims no mention.
    pub fn infer_sidedness(&self, span: &Range<usize>) -> Sidedness {
        let scope = self.find_scope(span);
        let first_index = self
            .mentions
            .partition_point(|mention| mention.span.start < scope.start);
        let mut mentions = self.mentions[first_index..]
            .iter()
            .take_while(|mention| mention.span.start < scope.end);
        if self.is_one_sided_by_default || mentions.any(|mention| mention.is_one_sided) {
            Sidedness::PossiblyOneSided
        } else {
            Sidedness::TwoSided
        }
    }

    /// Whether `mention` lies in the report at `span`, or ends it: "p = .04, d = 0.8 (one-tailed)".
    fn is_part_of_report(
        &self,
        mention: &SidednessMention,
        normalized_text: &str,
        span: &Range<usize>,
        test: Test,
    ) -> bool {
        if mention.span.start < span.end {
            return true;
        }
        let after = &self.text[mention.span.end..];
        let after = after
            .trim_start_matches(" tests")
            .trim_start_matches(" test")
            .trim_start();
        mention.span.start - span.end <= MAX_QUALIFIER_DISTANCE
            && (!after.starts_with(char::is_alphanumeric) || mention.span.start - span.end <= 1)
            && is_same_report(&normalized_text[span.end..mention.span.start], test)
    }

    /// The sidedness of the report at `span`. Reports must be passed in the order of the text.
    pub fn resolve_sidedness(&mut self, normalized_text: &str, span: &Range<usize>, test: Test) -> Sidedness {
        let previous_report_end = std::mem::replace(&mut self.previous_report_end, span.end);
        if R_ALTERNATIVE
            .is_match(&self.text[span.end..self.text.floor_char_boundary(span.end + MAX_R_ALTERNATIVE_BYTES)])
        {
            return Sidedness::OneSided;
        }
        let choose_sidedness = |mention: &SidednessMention, sidedness| {
            if mention.is_one_sided {
                sidedness
            } else {
                Sidedness::TwoSided
            }
        };
        let next_index = self.mentions.partition_point(|mention| mention.span.start < span.start);
        if self
            .mentions
            .get(next_index)
            .is_some_and(|next| self.is_part_of_report(next, normalized_text, span, test))
        {
            let mention = &mut self.mentions[next_index];
            mention.is_attached = true;
            return choose_sidedness(mention, Sidedness::OneSided);
        }
        let scope = self.find_scope(span);
        let earlier = self.mentions[..next_index].iter().rev();
        let mut earlier = earlier.take_while(|mention| mention.span.start >= scope.start);
        if let Some(mention) = earlier.find(|mention| !mention.is_attached) {
            let is_adjacent =
                mention.span.start >= previous_report_end && span.start <= mention.span.end + MAX_QUALIFIER_DISTANCE;
            return choose_sidedness(
                mention,
                if is_adjacent {
                    Sidedness::OneSided
                } else {
                    Sidedness::PossiblyOneSided
                },
            );
        }
        if let Some(mention) = self
            .mentions
            .get(next_index)
            .filter(|mention| mention.span.end <= scope.end)
        {
            let mut last_words = self.text[span.end..mention.span.start]
                .rsplit([' ', '('])
                .take(NEARBY_WORD_COUNT);
            let is_shared = last_words.any(|word| word == "both" || word == "all");
            if is_shared || !self.text[span.end..scope.end].contains(['=', '<']) {
                return choose_sidedness(mention, Sidedness::PossiblyOneSided);
            }
        }
        if self.is_one_sided_by_default {
            Sidedness::PossiblyOneSided
        } else {
            Sidedness::TwoSided
        }
    }
}
