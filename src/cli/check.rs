//! `flowraid check`

use std::path::{Path, PathBuf};

use super::{Common, complain, level_source, note, print};
use crate::{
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
    /// The levels to check
    #[arg(value_name = "LEVEL", required_unless_present = "rules")]
    levels: Vec<PathBuf>,
    /// Check this plan against each level too
    #[arg(long, value_name = "FILE", requires = "levels")]
    plan: Option<PathBuf>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<(), Error> {
        let rules = common.rules()?;
        if common.rules.is_some() {
            print(format_args!("{}: ok", rules.source.name()))?;
        }
        let mut failed = 0;
        for path in &self.levels {
            match self.check(path, &rules) {
                Ok(verdict) => print(format_args!("{}: {verdict}", path.display()))?,
                Err(error) => {
                    complain(&error);
                    failed += 1;
                }
            }
        }
        if failed > 0 { Err(Error::new(format!("{failed} of {} checks failed", self.levels.len()))) } else { Ok(()) }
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
