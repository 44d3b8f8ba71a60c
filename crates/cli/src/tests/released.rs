//! Holds the command line to that of every release, whose `commands.txt` has a line for each way to give an argument.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;

use clap::builder::PossibleValue;
use clap::{Arg, ArgAction, Command, CommandFactory};

use crate::args::Cli;

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/released");
/// An argument that lists no values is given the first of these that it takes.
const SAMPLES: [&str; 6] = ["word", "7", "high", "anthropic", "review", "running"];

fn takes(cli: &mut Command, line: &str) -> bool {
    cli.try_get_matches_from_mut(line.split_whitespace()).is_ok()
}

fn refused(mut cli: Command, lines: &str) -> Vec<&str> {
    lines.lines().filter(|line| !takes(&mut cli, line)).collect()
}

fn values_of(argument: &Arg) -> Vec<String> {
    let listed = argument.get_possible_values();
    if !listed.is_empty() {
        return listed.iter().flat_map(PossibleValue::get_name_and_aliases).map(String::from).collect();
    }
    let mut alone = Command::new("alone").arg(Arg::new("value").value_parser(argument.get_value_parser().clone()));
    let sample = SAMPLES.into_iter().find(|sample| takes(&mut alone, &format!("alone {sample}")));
    vec![sample.unwrap_or_else(|| panic!("SAMPLES has no value for {argument}")).into()]
}

/// Each of its names with each of its values, and twice over if it can be repeated.
fn forms_of(argument: &Arg) -> Vec<String> {
    let longs = argument.get_long().into_iter().chain(argument.get_all_aliases().unwrap_or_default());
    let mut forms = Vec::from_iter(longs.map(|long| format!("--{long}")));
    forms.extend(argument.get_short().map(|short| format!("-{short}")));
    forms.extend(argument.is_positional().then(String::new));
    if argument.get_action().takes_values() {
        let count = argument.get_num_args().map_or(1, |range| range.min_values().max(1));
        let typed = |value: String| match argument.get_value_delimiter() {
            Some(delimiter) => format!("{value}{delimiter}{value}"),
            None => vec![value; count].join(" "),
        };
        let values = Vec::from_iter(values_of(argument).into_iter().map(typed));
        let pairs = forms.iter().flat_map(|name| values.iter().map(move |value| format!("{name} {value}")));
        forms = pairs.map(|form| form.trim().to_owned()).collect();
    }
    if matches!(argument.get_action(), ArgAction::Append) {
        let twice = format!("{0} {0}", forms[0]);
        forms.push(twice);
    }
    forms
}

/// `start` is the line up to the name of `command`, which is a part of `cli`.
fn gather(cli: &mut Command, command: &Command, start: &str, lines: &mut BTreeSet<String>) {
    let only_prints = |argument: &Arg| matches!(argument.get_action(), ArgAction::Help | ArgAction::Version);
    let arguments = Vec::from_iter(command.get_arguments().filter(|argument| !only_prints(argument)));
    let (forms, count) = (Vec::from_iter(arguments.iter().copied().map(forms_of)), arguments.len());
    // The required arguments and the chosen ones, each in its first form unless it is the one that is `tried`.
    let line_with = |chosen: &[usize], tried: Option<(usize, usize)>| {
        let given = (0..count).filter(|place| arguments[*place].is_required_set() || chosen.contains(place));
        let form_at = |place: usize| tried.filter(|(one, _)| *one == place).map_or(0, |(_, form)| form);
        given.fold(start.to_owned(), |line, place| format!("{line} {}", forms[place][form_at(place)]))
    };
    let bare = line_with(&[], None);
    for subcommand in command.get_subcommands().filter(|it| it.get_name() != "help") {
        gather(cli, subcommand, &format!("{bare} {}", subcommand.get_name()), lines);
    }
    if command.is_subcommand_required_set() {
        return;
    }

    let mut together = Vec::new();
    for (place, argument) in arguments.iter().enumerate() {
        together.push(place);
        if !takes(cli, &line_with(&together, None)) {
            together.pop();
        }
        // The options of the whole program need no lines of their own for every command.
        if cli.get_arguments().any(|it| it.get_id() == argument.get_id()) {
            continue;
        }
        for form in 0..forms[place].len() {
            // With as few others as it needs.
            let (alone, with_one) = ([[place; 3]], (0..count).map(|one| [place, one, one]));
            let with_two = (0..count).flat_map(|one| (0..one).map(move |other| [place, one, other]));
            let choices = alone.into_iter().chain(with_one).chain(with_two);
            let found = choices.map(|chosen| line_with(&chosen, Some((place, form)))).find(|line| takes(cli, line));
            lines.insert(found.unwrap_or_else(|| panic!("no line was found for {argument} of `{start}`")));
        }
    }
    lines.extend([bare, line_with(&together, None)].into_iter().filter(|line| takes(cli, line)));
}

fn lines_of(mut cli: Command) -> String {
    // Until then, a subcommand has none of its arguments.
    cli.build();
    let mut lines = BTreeSet::new();
    gather(&mut cli.clone(), &cli, cli.get_name(), &mut lines);
    lines.into_iter().map(|line| line + "\n").collect()
}

#[test]
fn the_command_lines_of_every_release_are_still_taken() {
    let releases = Vec::from_iter(fs::read_dir(RELEASES).unwrap());
    assert!(!releases.is_empty());
    for release in releases {
        let file = release.unwrap().path().join("commands.txt");
        assert_eq!(refused(Cli::command(), &fs::read_to_string(&file).unwrap()), [""; 0], "{}", file.display());
    }
}

#[test]
fn a_break_gets_a_line_refused_and_an_addition_does_not() {
    let list = Command::new("list").args([
        Arg::new("id"),
        Arg::new("lane").long("lane").value_parser(["open", "closed"]),
        Arg::new("text").long("text").short('t').action(ArgAction::Append),
        Arg::new("all").long("all").action(ArgAction::SetTrue),
    ]);
    let cli = |list: Command| Command::new("tool").subcommand_required(true).subcommand(list);
    let (lines, then) = (lines_of(cli(list.clone())), || list.clone());
    let breaks = [
        then().name("show"),
        then().mut_arg("text", |it| it.long("words")),
        then().mut_arg("text", |it| it.short('w')),
        then().mut_arg("text", |it| it.value_parser(clap::value_parser!(u32))),
        then().mut_arg("text", |it| it.action(ArgAction::Set)),
        then().mut_arg("text", |it| it.requires("all")),
        then().mut_arg("text", |it| it.conflicts_with("all")),
        then().mut_arg("lane", |it| it.value_parser(["open"])),
        then().mut_arg("id", |it| it.required(true)),
        then().arg(Arg::new("why").long("why").required(true)),
    ];
    for (number, now) in breaks.into_iter().enumerate() {
        assert!(!refused(cli(now), &lines).is_empty(), "break {number} passes:\n{lines}");
    }
    let grown =
        then().arg(Arg::new("why").long("why")).mut_arg("lane", |it| it.value_parser(["open", "closed", "new"]));
    assert_eq!(refused(cli(grown).subcommand(Command::new("show")), &lines), [""; 0]);
}

#[test]
#[ignore = "writes a file of a new release"]
fn freeze_the_commands_of_this_release() {
    let (folder, lines) = (format!("{RELEASES}/{}", env!("CARGO_PKG_VERSION")), lines_of(Cli::command()));
    fs::create_dir_all(&folder).unwrap();
    let mut file = fs::File::create_new(format!("{folder}/commands.txt")).expect("a release is frozen only once");
    file.write_all(lines.as_bytes()).unwrap();
}
