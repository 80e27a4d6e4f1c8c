//! The rules of docs/architecture.md, checked against the source text. The parsing relies on rustfmt's layout.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// The segments of a path, such as `["crate", "form", "Form"]`.
type ItemPath = Vec<String>;

/// The source of each module in `src`, without comments and unit tests.
struct SourceTree {
    modules: BTreeMap<ItemPath, Module>,
}

struct Module {
    code: String,
    /// The paths of private `use` declarations.
    imports: Vec<ItemPath>,
    /// The paths that are written in full in the code.
    inline_paths: Vec<ItemPath>,
    /// The paths of `pub use` declarations. They are not dependencies, but an import is followed through them.
    reexports: Vec<ItemPath>,
}

fn split_path(text: &str) -> ItemPath {
    text.split("::").map(str::to_owned).collect()
}

/// Expands a use tree, such as `a::{b, c::{d, e}}`, to one path for each leaf.
fn expand_use_tree(tree: &str) -> Vec<ItemPath> {
    let mut paths = Vec::new();
    let mut prefixes = vec![String::new()];
    for token in tree.split_inclusive(['{', '}', ',']) {
        let segment = token
            .trim_end_matches(['{', '}', ','])
            .split_whitespace()
            .next()
            .unwrap_or_default();
        let path = format!("{}{segment}", prefixes.last().unwrap());
        if token.ends_with('{') {
            prefixes.push(path);
            continue;
        }
        if !segment.is_empty() {
            paths.push(split_path(&path));
        }
        if token.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

impl Module {
    fn parse(source: &str) -> Self {
        let (source, _) = source.split_once("#[cfg(test)]\nmod tests {").unwrap_or((source, ""));
        let lines: Vec<&str> = source
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        let code = lines.join("\n");
        let use_pattern = Regex::new(r"(?m)^(pub\S* )?use ([^;]+);").unwrap();
        let path_pattern = Regex::new(r"\b(crate|super)(::\w+)+").unwrap();
        let mut imports = Vec::new();
        let mut reexports = Vec::new();
        for captures in use_pattern.captures_iter(&code) {
            let paths = expand_use_tree(&captures[2]);
            if captures.get(1).is_some() {
                reexports.extend(paths);
            } else {
                imports.extend(paths);
            }
        }
        let mut inline_paths = Vec::new();
        for found in path_pattern.find_iter(&use_pattern.replace_all(&code, "")) {
            inline_paths.push(split_path(found.as_str()));
        }
        Self {
            code,
            imports,
            inline_paths,
            reexports,
        }
    }
}

impl SourceTree {
    fn load() -> Self {
        let mut tree = Self {
            modules: BTreeMap::new(),
        };
        tree.load_directory(Path::new("src"), &[]);
        tree
    }

    fn load_directory(&mut self, directory: &Path, parent_path: &[String]) {
        for entry in fs::read_dir(directory).unwrap() {
            let file_path = entry.unwrap().path();
            let name = file_path.file_stem().unwrap().to_str().unwrap();
            if name.ends_with("tests") {
                continue;
            }
            let mut module_path = parent_path.to_vec();
            if name != "mod" && name != "lib" {
                module_path.push(name.to_owned());
            }
            if file_path.is_dir() {
                self.load_directory(&file_path, &module_path);
            } else if file_path.extension().is_some_and(|extension| extension == "rs") {
                let source = fs::read_to_string(&file_path).unwrap();
                self.modules.insert(module_path, Module::parse(&source));
            }
        }
    }

    /// The module that defines `path`, as written in `origin`. For an external crate, that is `origin` itself.
    fn resolve(&self, origin: &[String], path: &[String]) -> ItemPath {
        let mut current = origin.to_vec();
        for (index, segment) in path.iter().enumerate() {
            let child = [current.as_slice(), std::slice::from_ref(segment)].concat();
            if segment == "crate" {
                current.clear();
            } else if segment == "super" {
                current.pop();
            } else if self.modules.contains_key(&child) {
                current = child;
            } else if index > 0 {
                return self.resolve_item(current, segment);
            } else {
                break;
            }
        }
        current
    }

    /// Follows `name` through a `use` declaration of the module at `module_path`, if there is one.
    fn resolve_item(&self, module_path: ItemPath, name: &String) -> ItemPath {
        let module = &self.modules[&module_path];
        let mut declarations = module.reexports.iter().chain(&module.imports);
        match declarations.find(|path| path.last() == Some(name) && name != "self" && name != "*") {
            Some(path) => self.resolve(&module_path, path),
            None => module_path,
        }
    }

    /// The other modules that define what the module at `module_path` imports.
    fn list_dependencies(&self, module_path: &ItemPath) -> BTreeSet<ItemPath> {
        let module = &self.modules[module_path];
        let imports = module.imports.iter().chain(&module.inline_paths);
        imports
            .map(|path| self.resolve(module_path, path))
            .filter(|target| target != module_path)
            .collect()
    }
}

/// The top-level modules in the table of docs/architecture.md, from the highest layer to the lowest.
fn load_layer_names() -> Vec<String> {
    let document = fs::read_to_string("docs/architecture.md").unwrap();
    let row_pattern = Regex::new(r"(?m)^\| `(\w+)(/|\.rs)`").unwrap();
    row_pattern
        .captures_iter(&document)
        .map(|captures| captures[1].to_owned())
        .collect()
}

#[test]
fn an_import_resolves_through_a_reexport() {
    let tree = SourceTree::load();
    let dependencies = tree.list_dependencies(&split_path("stats::dist::binomial"));
    assert!(
        dependencies.contains(&split_path("stats::probability")),
        "{dependencies:?}"
    );
    assert!(
        dependencies.contains(&split_path("stats::dist::saddle")),
        "{dependencies:?}"
    );
}

#[test]
fn imports_point_down_the_table_of_layers() {
    let layer_names = load_layer_names();
    let tree = SourceTree::load();
    let find_layer_index = |module_path: &ItemPath| {
        let name = module_path.first()?;
        let index = layer_names.iter().position(|layer_name| layer_name == name);
        assert!(
            index.is_some(),
            "src/{name} is not in the table of docs/architecture.md"
        );
        index
    };
    assert_eq!(
        layer_names.len() + 1,
        fs::read_dir("src").unwrap().count(),
        "the table must list all of src but lib.rs"
    );
    for module_path in tree.modules.keys() {
        let layer_index = find_layer_index(module_path);
        for dependency in tree.list_dependencies(module_path) {
            let is_upward = !dependency.is_empty() && find_layer_index(&dependency) < layer_index;
            assert!(
                !is_upward,
                "{} imports {}",
                module_path.join("::"),
                dependency.join("::")
            );
        }
    }
}

#[test]
fn no_two_files_import_each_other() {
    let tree = SourceTree::load();
    let mut cycles = Vec::new();
    for module_path in tree.modules.keys() {
        for dependency in tree.list_dependencies(module_path) {
            if *module_path < dependency && tree.list_dependencies(&dependency).contains(module_path) {
                cycles.push(format!("{} and {}", module_path.join("::"), dependency.join("::")));
            }
        }
    }
    assert!(cycles.is_empty(), "these modules import each other: {cycles:#?}");
}

#[test]
fn no_type_name_is_defined_twice() {
    let definition_pattern = Regex::new(r"(?m)^(?:pub\S* )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let mut modules_by_type_name = BTreeMap::<String, Vec<String>>::new();
    for (module_path, module) in &SourceTree::load().modules {
        for captures in definition_pattern.captures_iter(&module.code) {
            let module_names = modules_by_type_name.entry(captures[1].to_owned()).or_default();
            module_names.push(module_path.join("::"));
        }
    }
    modules_by_type_name.retain(|_, module_names| module_names.len() > 1);
    assert!(
        modules_by_type_name.is_empty(),
        "these type names are defined twice: {modules_by_type_name:?}"
    );
}
