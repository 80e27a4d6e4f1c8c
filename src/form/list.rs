//! Several names in one input, separated by commas.

/// Splits `text` at commas, except within one of `known_names`, such as "weight, kg". The longest match wins.
pub fn split_names(text: &str, known_names: &[String]) -> Vec<String> {
    let segments: Vec<&str> = text.split(',').collect();
    let max_segment_count = known_names
        .iter()
        .map(|name| name.split(',').count())
        .max()
        .unwrap_or(1);
    let mut names = Vec::new();
    let mut start = 0;
    while start < segments.len() {
        let join_segments = |end: usize| segments[start..end].join(",").trim().to_owned();
        let max_end = segments.len().min(start + max_segment_count);
        let end = (start + 2..=max_end)
            .rfind(|&end| known_names.contains(&join_segments(end)))
            .unwrap_or(start + 1);
        let name = join_segments(end);
        if !name.is_empty() {
            names.push(name);
        }
        start = end;
    }
    names
}

/// Removes `name` from the list `text` if it is there, and appends it otherwise.
pub fn toggle_name(text: &str, name: &str, known_names: &[String]) -> String {
    let mut names = split_names(text, known_names);
    if names.iter().any(|listed_name| listed_name == name) {
        names.retain(|listed_name| listed_name != name);
    } else {
        names.push(name.to_owned());
    }
    names.join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_name_keeps_its_comma() {
        let known_names = ["weight, kg".to_owned()];
        assert_eq!(
            split_names("age, weight, kg,,sex", &known_names),
            ["age", "weight, kg", "sex"]
        );
    }

    #[test]
    fn toggling_adds_or_removes_a_name() {
        assert_eq!(toggle_name("a,b", "c", &[]), "a,b,c");
        assert_eq!(toggle_name("a,b,a", "a", &[]), "b");
    }
}
