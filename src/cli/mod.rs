//! The command line. Results go to standard output, and diagnostics and progress to standard error.

mod analyze;
mod check;
mod field;
mod generate;
mod grid;
mod jobs;
mod plan;
mod sim;
mod solve;
mod verify;
mod why;
mod window;

use std::{
    fmt::Display,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{Arc, OnceLock},
    time::Instant,
};

use clap::{CommandFactory, Parser, Subcommand, builder::TypedValueParser};

use self::window::Request;
use crate::{
    art,
    field::InstructionSet,
    lattice::WallCost,
    level::{Level, RuleBook, campaign},
    rules::Rules,
    source::{Error, Output, Source, check_outputs, shown},
};

const EXAMPLES: &str = "\
Examples:
  flowraid                                 open the menu
  flowraid play first-raid --overlay       raid a shipped level, with the field shown
  flowraid generate --seed 7 > base.ron    make up a base
  flowraid edit base.ron                   change it
  flowraid analyze base.ron --out report   raid it 1,000 times
  flowraid solve base.ron                  search for the best attack
  flowraid field base.ron --troop giant    print the field that giants follow

A LEVEL is a RON file, or a name that `flowraid levels` lists.
Exit status: 0 for success, 1 for bad input or a failed check, 2 for wrong usage.";

/// A base-raiding game whose troops move by flow-field lookup, with a level editor and a field debugger
#[derive(Parser)]
#[command(name = "flowraid", version, after_help = EXAMPLES)]
struct Cli {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// Use these rules instead of the built-in ones, or those that a level names
    #[arg(long, global = true, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Make every wall cost this much, from 1 to 200, whatever the level says
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(i64).try_map(|cost| {
        u8::try_from(cost).ok().and_then(WallCost::new).ok_or("the wall cost is limited to 1 to 200")
    }))]
    wall_cost: Option<WallCost>,
    // Read once, so that all who ask get the same rules.
    #[arg(skip)]
    loaded_rules: OnceLock<Result<Arc<Rules>, Error>>,
}

#[derive(Subcommand)]
enum Command {
    Play(window::Play),
    /// Open the level editor; a new path starts a new level
    #[command(after_help = "Example:\n  flowraid edit my-base.ron")]
    Edit {
        /// The level file, or the name of a shipped level to start from
        level: PathBuf,
    },
    /// Play a replay back
    #[command(after_help = "Example:\n  flowraid watch report/best.replay.ron")]
    Watch {
        /// The replay file
        replay: PathBuf,
        /// Start with the field debugger open
        #[arg(long)]
        overlay: bool,
    },
    Check(check::Args),
    /// Print the built-in rules, to start your own from
    #[command(after_help = "Example:\n  flowraid rules > my-rules.ron")]
    Rules,
    /// List the shipped levels, or print one to start your own from
    #[command(after_help = "Examples:\n  flowraid levels\n  flowraid levels first-raid > my-base.ron")]
    Levels {
        /// The level to print
        name: Option<PathBuf>,
    },
    Field(field::Args),
    Why(why::Args),
    Grid(grid::Args),
    Sim(sim::Args),
    Verify(verify::Args),
    Plan(plan::Args),
    Solve(solve::Args),
    Analyze(analyze::Args),
    Generate(generate::Args),
    /// Print a script that completes commands in a shell
    #[command(
        after_help = "Example:\n  flowraid completions bash > ~/.local/share/bash-completion/completions/flowraid"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Common {
    fn rules(&self) -> Result<Arc<Rules>, Error> {
        let Some(path) = &self.rules else { return Ok(Rules::built_in()) };
        self.loaded_rules.get_or_init(|| Rules::parse(&Source::read(path)?)).clone()
    }

    /// Refuses outputs that would replace the level, its rules, their art, the plan or each other.
    fn check_outputs(&self, level: &Path, plan: Option<&Path>, outputs: &[Output]) -> Result<(), Error> {
        // Reading a pipe here would leave nothing in it for the command.
        let named = level.is_file().then(|| RuleBook::file_of(&Source::read(level).ok()?).ok()?).flatten();
        let mut inputs: Vec<PathBuf> = [level].into_iter().chain(plan).map(Into::into).collect();
        for file in self.rules.clone().into_iter().chain(named.map(|(path, _)| path)).filter(|file| file.is_file()) {
            if let Ok(rules) = Source::read(&file).and_then(|source| Rules::parse(&source)) {
                inputs.extend(art::files_of(&rules).map(|(path, _)| path.to_owned()));
            }
            inputs.push(file);
        }
        check_outputs(&inputs, outputs)
    }

    /// The rules for any level: those of `--rules`, or else its own.
    fn rule_book(&self) -> Result<RuleBook, Error> {
        Ok(if self.rules.is_some() { RuleBook::overridden(self.rules()?) } else { RuleBook::default() })
    }

    fn note_unused_by_replay(&self) {
        if self.rules.is_some() || self.wall_cost.is_some() {
            note("note: a replay holds its own level and rules, so --rules and --wall-cost do not change it");
        }
    }

    fn level(&self, path: &Path) -> Result<Arc<Level>, Error> {
        Level::parse(&level_source(path)?, &self.rule_book()?)?.with_wall_cost(self.wall_cost).map(Arc::new)
    }
}

fn level_source(path: &Path) -> Result<Source, Error> {
    campaign::named_by(path).map_or_else(|| Source::read(path), Ok)
}

/// Runs the program with the process's arguments.
pub fn run() -> ExitCode {
    let Cli { common, command } = Cli::parse();
    let outcome = match command {
        None => window::open(Request::Menu, &common),
        Some(Command::Play(args)) => window::open(Request::Play(&args), &common),
        Some(Command::Edit { level }) => window::open(Request::Edit(&level), &common),
        Some(Command::Watch { replay, overlay }) => {
            common.note_unused_by_replay();
            window::open(Request::Watch { replay: &replay, overlay }, &common)
        }
        Some(Command::Check(args)) => args.run(&common),
        Some(Command::Rules) => common.rules().and_then(|rules| print(rules.source.text().trim_end())),
        Some(Command::Levels { name }) => levels(name.as_deref()),
        Some(Command::Field(args)) => args.run(&common),
        Some(Command::Why(args)) => args.run(&common),
        Some(Command::Grid(args)) => args.run(&common),
        Some(Command::Sim(args)) => args.run(&common),
        Some(Command::Verify(args)) => {
            common.note_unused_by_replay();
            args.run()
        }
        Some(Command::Plan(args)) => args.run(),
        Some(Command::Solve(args)) => args.run(&common),
        Some(Command::Analyze(args)) => args.run(&common),
        Some(Command::Generate(args)) => args.run(&common),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "flowraid", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    };
    outcome.inspect_err(complain).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn levels(name: Option<&Path>) -> Result<(), Error> {
    match name {
        Some(name) => print(level_source(name)?.text().trim_end()),
        None => print(campaign::levels().iter().map(campaign::key).collect::<Vec<_>>().join("\n")),
    }
}

/// Prints a result. A reader that has stopped listening is not an error.
fn print(result: impl Display) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    match out.write_all(format!("{result}\n").as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("write", "standard output".as_ref(), &cause))
        }
        _ => Ok(()),
    }
}

/// Prints a diagnostic. If that fails there is nowhere left to say so.
fn note(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// Rebuilds a field so many times, and reports how long that took.
fn time_rebuilds(times: u32, mut rebuild: impl FnMut()) {
    let start = Instant::now();
    (0..times).for_each(|_| rebuild());
    let total = start.elapsed();
    let set = InstructionSet::available()[0].name();
    let each = total.as_secs_f64() * 1e6 / f64::from(times);
    note(format_args!("{times} rebuilds in {total:.2?}: {each:.2} µs each, with {set}"));
}

fn shown_path(path: &Path) -> String {
    shown(&path.to_string_lossy(), 1_000)
}

fn complain(error: &Error) {
    match error {
        Error::Invalid(report) => note(report.styled() + "\n"),
        Error::Other(_) => note(error),
    }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results can be written as JSON")
}
