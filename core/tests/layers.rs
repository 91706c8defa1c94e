//! Holds the imports of the crate to the table of modules in `docs/architecture.md`.

#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

fn layers() -> Vec<&'static str> {
    let manual = include_str!("../../docs/architecture.md");
    let rows = manual
        .lines()
        .skip_while(|line| !line.starts_with("| Module |"))
        .skip(2);
    rows.map_while(|row| row.split('`').nth(1)).collect()
}

/// Each file under a folder, with its code but for comments and tests.
fn files(folder: &Path) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let each = paths
        .filter(|path| path.file_stem().unwrap() != "tests")
        .flat_map(|path| {
            if path.is_dir() {
                return files(&path);
            }
            let text = fs::read_to_string(&path).unwrap();
            let lines = text
                .lines()
                .take_while(|line| *line != "mod tests {")
                .filter(|line| !line.trim().starts_with("//"));
            vec![(path.clone(), lines.collect::<Vec<_>>().join("\n"))]
        });
    each.filter(|(path, _)| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

#[test]
fn the_table_has_every_module() {
    let folders = fs::read_dir(SOURCE)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir());
    let modules: BTreeSet<String> = folders
        .map(|path| path.file_name().unwrap().to_str().unwrap().into())
        .collect();
    assert_eq!(modules, layers().into_iter().map(String::from).collect());
}

#[test]
fn no_module_imports_from_a_later_layer() {
    let (layers, import) = (layers(), Regex::new(r"\bcrate::(\w+)").unwrap());
    let mut wrong = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        for (path, code) in files(&Path::new(SOURCE).join(layer)) {
            let imported = import.captures_iter(&code).map(|found| found[1].to_owned());
            let later = imported.filter(|name| !layers[..=index].contains(&name.as_str()));
            wrong.extend(later.map(|name| format!("{} imports {name}", path.display())));
        }
    }
    assert_eq!(wrong, Vec::<String>::new());
}

#[test]
fn the_files_of_explain_schema_and_patch_import_each_other_in_no_circle() {
    let import = Regex::new(r"\bsuper::(\w+|\{[^}]*\})").unwrap();
    for module in ["explain", "schema", "patch"] {
        let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (path, code) in files(&Path::new(SOURCE).join(module)) {
            let lists = import
                .captures_iter(&code)
                .map(|found| found.get(1).unwrap().as_str());
            let names = lists
                .flat_map(|list| list.split([',', '{', '}']))
                .map(|name| name.trim().to_owned());
            imports.insert(
                path.file_stem().unwrap().to_str().unwrap().into(),
                names.collect(),
            );
        }
        // Taking away each file that imports none of the others leaves only circles.
        let is_leaf = |all: &BTreeMap<String, _>, names: &BTreeSet<String>| {
            names.iter().all(|name| !all.contains_key(name))
        };
        while let Some(leaf) = imports
            .iter()
            .find(|(_, names)| is_leaf(&imports, names))
            .map(|(file, _)| file.clone())
        {
            imports.remove(&leaf);
        }
        assert_eq!(imports, BTreeMap::new(), "in {module}");
    }
}
