//! The regular expressions of the scanner. They match normalised text.

use std::sync::LazyLock;

use regex_lite::Regex;

const NUMBER: &str = r"(?<sign>- ?)?(?:(?<digits>\d{1,3}(?:,\d{3})+\.\d+|\d*[.,·]\d+|\d+)(?:[eE](?<e>[-+]?\d+)| ?[xX*·] ?10 ?\^? ?\(?(?<power>[-+]? ?\d+)\)?)?)";
const RELATION: &str = r" ?(?<relation>[<>]=?|=[<>]?|≈|:) ?";

/// At most `max_bytes` of `text`, which bounds the work of a pattern.
pub fn get_prefix(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

pub fn compile_anchored(source: &str) -> Regex {
    Regex::new(&format!("^(?:{source})")).expect("a fixed pattern")
}

pub static STATISTIC: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?<name>(?:X|x|[Cc]hi) ?(?:\^? ?2|-? ?[Ss]quared?)|[tFzZ]|rs?|rho)(?:-statistic|[- ]value| ?change)?";
    // F1(1, 23) and t2(47) are the analyses by participants and by items.
    let name = format!("{name}(?<analysis>[12] ?)??");
    let df = r"(?: ?[(\[](?<df>[^()\[\]]{1,40})[)\]]| ?(?<subscript>\d[\d.]*(?:, ?\d[\d.]*)?))?";
    compile_anchored(&format!("{name}{df}{RELATION}{NUMBER}"))
});
pub static PLAIN_NUMBER: LazyLock<Regex> = LazyLock::new(|| compile_anchored(NUMBER));
/// Wald, Q or H, with its degrees of freedom in brackets or after its value.
pub static CHI_SQUARED_ALIAS: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?:(?<wald>Wald)(?:'s|’s)?(?: statistic| test| ?X2)?|Q(?:[bBwWMET]|-? ?(?:between|within|total))?|H)";
    let df = r"(?: ?[(\[](?:df ?= ?)?(?<df>\d+)(?:, ?[nN] ?= ?(?<size>\d+))?[)\]])?";
    let trailing_df = r"(?:(?:[,;] ?| \()d\.?f\.? ?= ?(?<trailing_df>\d+)\)?)?";
    compile_anchored(&format!("{name}{df}{RELATION}{NUMBER}{trailing_df}"))
});
pub static P_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[pP](?:s|'s|[- ]?[vV]alues?| ?\(?-?(?i:adj|corr|FDR|FWE|bonf|holm|tukey|(?:one|two|1|2)[- ]*(?:tail|side))[a-z.]*\)?)?";
    compile_anchored(&format!(
        r"{name}(?:{RELATION}| (?:of|was|is) )(?:10 ?\^? ?\(?(?<bare>- ?\d+)\)?|{NUMBER}(?<percent> ?%| per ?cent\b)?)"
    ))
});
/// Degrees of freedom and sizes that follow a statistic, as R prints them.
pub static SIZE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(?<name>[nN]|d\.?f\.? ?[12]?|DF) ?= ?(?<value>\d{1,3}(?:[, ]\d{3})+\b|\d+(?:\.\d+)?)(?:(?:,| and) ?(?<second>\d+)\b)?|on (?<numerator_df>\d+) and (?<denominator_df>\d+) DF").expect("a fixed pattern")
});
pub static NOT_SIGNIFICANT: LazyLock<Regex> =
    LazyLock::new(|| compile_anchored(r"[,;]? ?\(?(?:p ?= ?)?(?:ns\b|NS\b|n\. ?s\.)"));
/// Sizes that follow a p-value: "r = .30, p = .034, n = 50".
pub static TRAILING_SIZES: LazyLock<Regex> =
    LazyLock::new(|| compile_anchored(r"(?:[,;] ?(?:[nN]|d\.?f\.?) ?= ?\d+(?:[.,]\d+)?)+"));
/// A unit or a counted noun, which makes the number before it a measurement.
pub static UNIT: LazyLock<Regex> = LazyLock::new(|| {
    let units = "ms|s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|days?|weeks?|months?|years?|[µμnmck]?m|[mk]?g|[kMGh]?Pa|atm|m?bar|mmHg|k?Hz|[mk]W";
    let nouns = "(?:predictor|variable|parameter|covariate|feature|dimension|item|lag|factor)s?";
    compile_anchored(&format!(r" ?(?:%|°|/ ?\d)| (?:{units}|{nouns})(?:$|[,;.)]| [^=<>(])"))
});
/// The rest of a number that a space or a misread character has split.
pub static NUMBER_FRAGMENT: LazyLock<Regex> =
    LazyLock::new(|| compile_anchored(r"(?<fragment>(?: [.]?|[.:]|[OolI])\d[\d.]*|[Ol]\b)(?<percent> ?%)?"));
/// The same after an integer, where a decimal mark and a space also split it: "10. 25".
pub static INTEGER_FRAGMENT: LazyLock<Regex> =
    LazyLock::new(|| compile_anchored(r"(?<fragment> ?[.,] \d[\d.]*|\.[OolI]\d+)(?<percent> ?%)?"));
/// A second p-value of a list, whose first does not belong to the nearest statistic.
pub static LISTED_P_VALUE: LazyLock<Regex> =
    LazyLock::new(|| compile_anchored(r"(?:(?:,| and|, and) (?:[pP] ?[=<>] ?)?0?\.\d+)+,? respectively"));
