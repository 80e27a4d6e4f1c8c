//! Whether the text between a statistic and a p-value keeps both in one report.

use crate::stats::evidence::reported::Test;

/// Words that lead from a statistic to its own p-value, as in ", which was significant (".
const LINKING_WORDS: &str = "a an and are as associated at both all by corresponding corresponds exact gave gives giving \
    highly in is level marginally non nonsignificant not of on reached significance significant statistically that the \
    this to using value was were which with yielded yielding yields one two single tail tailed sided test tests \
    adj adjusted corrected uncorrected correction after asymptotic bonferroni holm tukey sidak fdr fwe greenhouse \
    geisser huynh feldt";
/// Words of effect sizes, intervals and units, which describe the same test.
const DESCRIPTIVE_WORDS: &str = "cohen cohens hedges hedge glass cramer cramér cramers kendall wilks wilk pillai pearson \
    partial generalized generalised eta omega epsilon phi lambda delta beta trace squared square effect size mean median \
    difference diff change estimate standard standardized standardised error odds hazard risk ratio rank biserial \
    confidence interval ci cis ll ul from observed power small medium moderate large df num denom degrees freedom \
    mse ms se sd rm av or hr rr sec min mm cm kg mmhg points bayes factor";

fn contains_word(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether `text` has a sentence terminator at byte `index`, followed by a space and a capital.
pub fn is_sentence_end(text: &str, index: usize) -> bool {
    let has_next_sentence = text[index + 1..]
        .strip_prefix(' ')
        .is_some_and(|next| next.starts_with(char::is_uppercase));
    has_next_sentence && !text[..index].ends_with(" vs")
}

/// Whether `symbol`, assigned a value after `test`, is another statistic and so owns the next p-value.
fn is_other_statistic(symbol: &str, test: Test, before: &str, after: &str) -> bool {
    match symbol {
        "t" | "F" | "z" | "Z" | "H" | "Q" | "X2" => true,
        // The p of partial η² is a subscript.
        "p" | "P" => before.trim_end().ends_with([',', ';', '(']),
        // Rank tests report their statistic beside its z.
        "U" | "T" => test != Test::Z,
        "W" => !matches!(test, Test::Z | Test::ChiSquared { .. }),
        // An r is an effect size, unless it starts a clause of its own: "t(28) = 1.2; r = .45, p = .01".
        "r" | "rs" | "rho" => {
            let before = before.trim_end();
            let starts_clause = before.ends_with("and") || (before.ends_with(';') && !after.contains(';'));
            starts_clause || matches!(test, Test::R { .. })
        }
        _ => false,
    }
}

/// Whether `gap`, which follows the statistic of `test`, holds only parts of the same report.
pub fn is_same_report(gap: &str, test: Test) -> bool {
    let mut bracket_depth = 0;
    let mut is_report_closed = false;
    let mut word_end = 0;
    for (index, character) in gap.char_indices() {
        match character {
            '(' | '[' => bracket_depth += 1,
            ')' | ']' => bracket_depth -= 1,
            '.' | '?' | '!' if is_sentence_end(gap, index) => return false,
            _ => {}
        }
        is_report_closed |= bracket_depth < 0;
        if index < word_end || !character.is_alphabetic() {
            continue;
        }
        let rest = &gap[index..];
        word_end = index + rest.find(|next: char| !next.is_alphanumeric()).unwrap_or(rest.len());
        let word = &gap[index..word_end];
        let after = gap[word_end..].trim_start();
        let is_symbol = after.starts_with(['=', '<', '>', '≈', '^']);
        if (is_symbol || after.starts_with('(')) && is_other_statistic(word, test, &gap[..index], after) {
            return false;
        }
        let is_notation = word.chars().filter(char::is_ascii_alphabetic).count() <= 1;
        let is_descriptive = is_symbol || is_notation || contains_word(DESCRIPTIVE_WORDS, word);
        if !((is_descriptive && !is_report_closed) || contains_word(LINKING_WORDS, word)) {
            return false;
        }
    }
    true
}
