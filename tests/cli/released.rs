//! Command lines written for 0.1.0, beside what that release answered.

use podplan::Code;
use serde_json::Value;

use crate::run::{Folder, shell};
use crate::support::{repository, vectors};

/// The first field of the old answer that the new one lacks. Sentences may be reworded, and findings added.
fn lost(old: &Value, new: &Value) -> Option<String> {
    let (Some(fields), true) = (old.as_object(), new.is_object()) else {
        return match (old.as_array(), new.as_array()) {
            (Some(old), Some(new)) if old.len() == new.len() => {
                old.iter().zip(new).find_map(|(old, new)| lost(old, new))
            }
            _ => (old != new).then(|| format!("{old} is now {new}")),
        };
    };
    fields.iter().find_map(|(key, old)| {
        let fault = match (key.as_str(), old, &new[key]) {
            ("message" | "help", _, Value::String(_)) => None,
            ("diagnostics", Value::Array(old), Value::Array(new)) => old
                .iter()
                .find(|old| new.iter().all(|new| lost(old, new).is_some()))
                .map(|gone| format!("{gone} is gone")),
            (_, old, new) => lost(old, new),
        };
        fault.map(|fault| format!("{key}: {fault}"))
    })
}

fn lines_of(name: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repository(&format!("tests/data/0.1.0/{name}"))).unwrap();
    text.lines().map(str::to_owned).collect()
}

#[test]
fn each_command_line_keeps_its_status_and_every_field_of_its_json() {
    let recorded = vectors("0.1.0/commands");
    assert_eq!(recorded.len(), 25);
    for old in recorded {
        let command = old["command"].as_str().unwrap();
        let new = shell(&repository("tests/data/0.1.0/manifests"), command);
        assert_eq!(new.status, old["status"], "{command}");
        assert_eq!(lost(&old["json"], &new.json()), None, "{command}");
    }
}

#[test]
fn every_command_keeps_its_flags() {
    for line in lines_of("flags.txt") {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = Folder::new().run(&format!("podplan {command} --help")).stdout;
        let entries = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
        let listed: Vec<_> = entries.flat_map(|entry| entry.split([' ', ',']).take(3)).collect();
        let gone: Vec<_> = flags.split(' ').filter(|flag| !listed.contains(flag)).collect();
        assert!(gone.is_empty(), "{command} has lost {gone:?}");
    }
}

#[test]
fn every_code_is_still_known() {
    let mut gone = lines_of("codes.txt");
    gone.retain(|name| Code::all().all(|code| code.as_str() != name));
    assert!(gone.is_empty(), "{gone:?}");
}
