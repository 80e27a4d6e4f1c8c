//! The full references for the sources that a methods paragraph cites.

/// Each item of its list starts with the surname of the first author, and gives the year in brackets.
const BIBLIOGRAPHY: &str = include_str!("../../docs/references.md");

/// The references whose first author and year both occur in `text`, without their Markdown.
pub fn find_references(text: &str) -> Vec<String> {
    let mut references = Vec::new();
    for item in BIBLIOGRAPHY.split("\n- ").skip(1) {
        let reference = item.split_whitespace().collect::<Vec<_>>().join(" ").replace('*', "");
        let surname = reference.split([',', '(']).next().unwrap_or_default().trim_end();
        let year = reference
            .split(['(', ')'])
            .nth(1)
            .filter(|year| year.parse::<u16>().is_ok());
        if names_first_author(text, surname) && year.is_none_or(|year| text.contains(year)) {
            references.push(reference);
        }
    }
    references
}

/// Whether `surname` occurs in `text` other than as the second author of another source.
fn names_first_author(text: &str, surname: &str) -> bool {
    let is_coauthor = |preceding_text: &str| {
        let first_author = preceding_text
            .strip_suffix(" and ")
            .and_then(|text| text.rsplit([' ', '(']).next());
        first_author.is_some_and(|name| BIBLIOGRAPHY.contains(&format!("\n- {name}, ")))
    };
    text.match_indices(surname)
        .filter(|(index, _)| !text[index + surname.len()..].starts_with(|letter: char| letter.is_ascii_lowercase()))
        .any(|(index, _)| !is_coauthor(&text[..index]))
}

#[cfg(test)]
mod tests {
    use super::find_references;

    #[test]
    fn only_cited_sources_are_listed() {
        let references = find_references("the bound of Vovk (1993)");
        assert_eq!(references.len(), 1);
        assert!(references[0].contains("Journal of the Royal Statistical Society"));
        assert!(find_references("Covariates from 2021").is_empty());
        assert_eq!(find_references("the Open Science Collaboration (2015)").len(), 1);
    }

    #[test]
    fn a_second_author_brings_in_no_source_of_their_own() {
        let references = find_references("NPI (Coolen and BinHimd 2014)");
        assert_eq!(references.len(), 1);
        assert!(references[0].starts_with("Coolen"));
        assert_eq!(find_references("Vovk (1993) and BinHimd (2014)").len(), 2);
    }
}
