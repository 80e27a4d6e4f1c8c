//! Hashes the protocol, and turns the manual's pages into the HTML and MathML that the app shows.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The modules whose types travel between the UI thread and a worker.
const PROTOCOL_DIRECTORIES: [&str; 3] = ["src/form", "src/protocol", "src/report"];

const FIRST_VISIT_BINARIES: [&str; 3] = ["app", "worker-core", "worker-home"];
/// Half the default. The data follow the stack, and an address below 1 MiB takes one byte less in the code.
const FIRST_VISIT_STACK_BYTES: u32 = 512 << 10;

/// The files under `directory`, recursively and in sorted order.
fn list_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", directory.display());
    let mut paths = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.is_dir() {
            paths.extend(list_files(&path)?);
        } else {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for directory in PROTOCOL_DIRECTORIES {
        for path in list_files(Path::new(directory))? {
            fs::read(path)?.hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=REPRISE_PROTOCOL_HASH={:016x}", hasher.finish());
    if std::env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        for binary in FIRST_VISIT_BINARIES {
            println!("cargo::rustc-link-arg-bin={binary}=-zstack-size={FIRST_VISIT_STACK_BYTES}");
        }
    }
    #[cfg(feature = "browser")]
    embedded_docs::write()?;
    Ok(())
}

#[cfg(feature = "browser")]
mod embedded_docs {
    use std::error::Error;
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
    use pulldown_cmark::{Event, Options, Parser};

    /// TeX's thin, medium and thick spaces. `style/tokens.css` has a `data-padding-right` rule for each.
    const PADDING_WIDTHS: [&str; 3] = ["0.1667em", "0.2222em", "0.2778em"];

    /// Replaces each `style` attribute, which the content security policy blocks, or fails on one that has no rule.
    fn replace_inline_styles(mut mathml: String) -> Result<String, String> {
        for width in PADDING_WIDTHS {
            let inline_style = format!(r#" style="padding-right:{width};""#);
            mathml = mathml.replace(&inline_style, &format!(r#" data-padding-right="{width}""#));
        }
        if mathml.contains(r#" style=""#) {
            return Err(format!(
                "the content security policy blocks the style attribute in {mathml}"
            ));
        }
        Ok(mathml)
    }

    /// Converts Markdown with LaTeX formulas to HTML with MathML.
    fn render_html(markdown: &str) -> Result<String, Box<dyn Error>> {
        let converter = LatexToMathML::new(MathCoreConfig::default(), Vec::new()).map_err(|_| "bad math macros")?;
        let render_math = |latex: &str, display| match converter.convert_with_local_state(latex, display) {
            Ok(converted) => replace_inline_styles(converted.mathml),
            Err(error) => Err(format!("{latex}: {error}")),
        };
        let events =
            Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES).map(|event| match event {
                Event::InlineMath(latex) => {
                    render_math(&latex, MathDisplay::Inline).map(|mathml| Event::InlineHtml(mathml.into()))
                }
                Event::DisplayMath(latex) => render_math(&latex, MathDisplay::Block).map(|mathml| {
                    Event::InlineHtml(format!(r#"<span class="formula" tabindex="0">{mathml}</span>"#).into())
                }),
                other => Ok(other),
            });
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, events.collect::<Result<Vec<_>, _>>()?.into_iter());
        Ok(html)
    }

    struct GlossaryEntry {
        /// The Rust source of its title and keywords, which the page needs for its links.
        term_source: String,
        html: String,
    }

    /// Converts one entry of the glossary, which is a heading, a comment with its keywords, and a paragraph.
    fn convert_entry(entry: &str) -> Result<GlossaryEntry, Box<dyn Error>> {
        let comment_start = entry
            .find("<!--")
            .ok_or_else(|| format!("glossary entry has no keywords: {entry}"))?;
        let comment_end = entry
            .find("-->")
            .ok_or_else(|| format!("glossary entry has an unclosed comment: {entry}"))?;
        let title = entry[..comment_start].trim();
        let keywords: Vec<_> = entry[comment_start + "<!--".len()..comment_end]
            .split('|')
            .map(str::trim)
            .collect();
        let id = title
            .to_lowercase()
            .replace('₀', "0")
            .replace('₁', "1")
            .replace(' ', "-");
        let definition = render_html(&entry[comment_end + "-->".len()..])?;
        Ok(GlossaryEntry {
            term_source: format!("GlossaryTerm {{ id: {id:?}, title: {title:?}, keywords: &{keywords:?} }},"),
            html: format!(r#"<div id="term-{id}" tabindex="-1"><dt>{title}</dt><dd>{definition}</dd></div>"#),
        })
    }

    fn generate_method_doc(file_stem: &str, html: &str) -> String {
        format!("MethodDoc {{ file_stem: {file_stem:?}, html: {html:?} }},")
    }

    /// The Rust source of one method's page, without its title, which the app supplies.
    fn generate_method(path: &Path) -> Result<String, Box<dyn Error>> {
        let markdown = fs::read_to_string(path)?;
        let file_stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let title_end = markdown.find('\n').unwrap_or(markdown.len());
        let html = render_html(&markdown[title_end..])?;
        Ok(generate_method_doc(&file_stem, &html))
    }

    pub fn write() -> Result<(), Box<dyn Error>> {
        let output_directory = PathBuf::from(env::var("OUT_DIR")?);
        println!("cargo::rerun-if-changed=src/tools/core_routes.txt");
        let core_file_stems = fs::read_to_string("src/tools/core_routes.txt")?.replace('/', "-");
        println!("cargo::rerun-if-changed=docs/glossary.md");
        let mut terms = String::new();
        let mut glossary_html = String::new();
        for text in fs::read_to_string("docs/glossary.md")?.split("\n## ").skip(1) {
            let entry = convert_entry(text)?;
            terms += &entry.term_source;
            glossary_html += &entry.html;
        }
        // The definitions travel as the glossary page's document, so that the home page does not download them.
        let mut methods = generate_method_doc("glossary", &glossary_html);
        let mut core_methods = methods.clone();
        for path in super::list_files(Path::new("docs/methods"))? {
            let method = generate_method(&path)?;
            methods += &method;
            let file_stem = path.file_stem().unwrap_or_default();
            if core_file_stems.lines().any(|line| file_stem == &line[1..]) {
                core_methods += &method;
            }
        }
        fs::write(output_directory.join("methods.rs"), format!("[{methods}]"))?;
        fs::write(output_directory.join("core_methods.rs"), format!("[{core_methods}]"))?;
        Ok(fs::write(output_directory.join("terms.rs"), format!("[{terms}]"))?)
    }
}
