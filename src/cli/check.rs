//! `flowraid check`

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Common, complain, level_source, note, print, shown_path};
use crate::{
    art,
    level::{Campaign, RuleBook},
    replay::{Plan, check_level},
    rules::Rules,
    source::{Error, Severity, Source},
};

/// Report every error and warning in levels, rules and plans
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flowraid check my-campaign\n  flowraid check base.ron --plan attack.ron\n  flowraid check --rules my-rules.ron"
)]
pub struct Args {
    /// The levels to check, or folders of them; `*` and `?` work in any shell
    #[arg(value_name = "LEVEL", required_unless_present = "rules")]
    levels: Vec<PathBuf>,
    /// Check this plan against each level too
    #[arg(long, value_name = "FILE", requires = "levels")]
    plan: Option<PathBuf>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<(), Error> {
        let plan = self.plan.as_deref();
        let book = common.rule_book()?;
        let mut checker = Checker { book, plan, seen_rules: vec![Rules::built_in()], checks: 0, failed: 0 };
        checker.check_art(&common.rules()?)?;
        for path in expand_patterns(&self.levels)? {
            match path.is_dir().then(|| Campaign::open(&path)) {
                None => checker.check_level(&path, level_source(&path))?,
                Some(Ok(campaign)) => campaign
                    .levels
                    .iter()
                    .try_for_each(|it| checker.check_level(it.path().unwrap_or(&path), it.read()))?,
                Some(Err(error)) => checker.conclude(&shown_path(&path), Err(vec![error]))?,
            }
        }
        let Checker { checks, failed, .. } = checker;
        if failed > 0 { Err(Error::new(format!("{failed} of {checks} checks failed"))) } else { Ok(()) }
    }
}

struct Checker<'a> {
    book: RuleBook,
    plan: Option<&'a Path>,
    seen_rules: Vec<Arc<Rules>>,
    checks: usize,
    failed: usize,
}

impl Checker<'_> {
    /// Tells how one check went: its number of warnings, or its errors.
    fn conclude(&mut self, name: &str, outcome: Result<usize, Vec<Error>>) -> Result<(), Error> {
        self.checks += 1;
        match outcome {
            Ok(0) => print(format_args!("{name}: ok")),
            Ok(1) => print(format_args!("{name}: ok, with 1 warning")),
            Ok(count) => print(format_args!("{name}: ok, with {count} warnings")),
            Err(errors) => {
                errors.iter().for_each(complain);
                self.failed += 1;
                Ok(())
            }
        }
    }

    /// Rules that several levels name are checked once.
    fn check_art(&mut self, rules: &Arc<Rules>) -> Result<(), Error> {
        if self.seen_rules.iter().any(|seen| Arc::ptr_eq(seen, rules)) {
            return Ok(());
        }
        self.seen_rules.push(rules.clone());
        let errors = art::check(rules);
        self.conclude(rules.source.name(), if errors.is_empty() { Ok(0) } else { Err(errors) })
    }

    fn check_level(&mut self, path: &Path, source: Result<Source, Error>) -> Result<(), Error> {
        let (level, warnings) = match source.and_then(|source| check_level(&source, &self.book)) {
            Ok(checked) => checked,
            Err(error) => return self.conclude(&shown_path(path), Err(vec![error])),
        };
        self.check_art(&level.rules)?;
        let count = warnings.count(Severity::Warning);
        if count > 0 {
            note(warnings.styled() + "\n");
        }
        let plan = self.plan.map(|plan| Plan::parse(&Source::read(plan)?, &level)).transpose();
        self.conclude(&shown_path(path), plan.map(|_| count).map_err(|error| vec![error]))
    }
}

/// Does what the shells of Windows leave to the program.
fn expand_patterns(arguments: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut paths = Vec::new();
    for argument in arguments {
        let Some(pattern) = argument.to_str().filter(|it| it.contains(['*', '?']) && !argument.exists()) else {
            paths.push(argument.clone());
            continue;
        };
        let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let found = glob::glob_with(pattern, options).map_err(|cause| Error::new(format!("{pattern}: {cause}")))?;
        let found = found.collect::<Result<Vec<_>, _>>().map_err(|cause| Error::new(cause.to_string()))?;
        if found.is_empty() {
            return Err(Error::new(format!("no file matches {pattern}")));
        }
        paths.extend(found);
    }
    Ok(paths)
}
