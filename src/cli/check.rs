//! `flowraid check`

use std::path::{Path, PathBuf};

use super::{Common, complain, level_source, note, print, shown_path};
use crate::{
    art,
    level::Level,
    replay::Plan,
    rules::Rules,
    source::{Error, Severity, Source},
};

/// Report every error and warning in levels, rules and plans
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flowraid check levels/*.ron\n  flowraid check base.ron --plan attack.ron\n  flowraid check --rules my-rules.ron"
)]
pub struct Args {
    /// The levels to check; `*` and `?` work in any shell
    #[arg(value_name = "LEVEL", required_unless_present = "rules")]
    levels: Vec<PathBuf>,
    /// Check this plan against each level too
    #[arg(long, value_name = "FILE", requires = "levels")]
    plan: Option<PathBuf>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<(), Error> {
        let rules = common.rules()?;
        let levels = expand_patterns(&self.levels)?;
        let mut failed = 0;
        if common.rules.is_some() {
            let errors = art::check(&rules, common.art_folder());
            errors.iter().for_each(complain);
            if errors.is_empty() {
                print(format_args!("{}: ok", rules.source.name()))?;
            } else {
                failed += 1;
            }
        }
        for path in &levels {
            match self.check(path, &rules) {
                Ok(verdict) => print(format_args!("{}: {verdict}", shown_path(path)))?,
                Err(error) => {
                    complain(&error);
                    failed += 1;
                }
            }
        }
        let checks = levels.len() + usize::from(common.rules.is_some());
        if failed > 0 { Err(Error::new(format!("{failed} of {checks} checks failed"))) } else { Ok(()) }
    }

    fn check(&self, path: &Path, rules: &std::sync::Arc<Rules>) -> Result<String, Error> {
        let (level, warnings) = Level::check(&level_source(path)?, rules)?;
        let count = warnings.count(Severity::Warning);
        if count > 0 {
            note(warnings.styled() + "\n");
        }
        if let Some(plan) = &self.plan {
            Plan::parse(&Source::read(plan)?, &level)?;
        }
        Ok(match count {
            0 => "ok".into(),
            1 => "ok, with 1 warning".into(),
            _ => format!("ok, with {count} warnings"),
        })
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
