//! `digitwalk records`

use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use clap::Args;

use crate::{
    catalog::{RECORDS, Record, find_record},
    cli::{
        arguments::{OutputArgs, SizeArgument, SolverArgs},
        output::{Output, ResultArgs},
        print_to_stderr,
    },
    grid::{Rules, Size, Transform},
    report::{
        json::RecordReport,
        record::{format_no_record, format_record_table},
    },
};

#[derive(Debug, Args)]
#[command(
    mut_arg("bare", |argument| argument.requires("size")),
    after_help = "Examples:
  digitwalk records --moves king
  digitwalk records 6 | digitwalk solve
  digitwalk records 8x14 --moves king | digitwalk optimize --time 600 -o better.txt"
)]
pub struct RecordsArgs {
    /// Print the record grid of this size, such as 6 or 8x14, instead of the table
    size: Option<SizeArgument>,
    #[command(flatten)]
    output_args: OutputArgs,
    #[command(flatten)]
    result_args: ResultArgs,
    #[command(flatten)]
    pub solver_args: SolverArgs,
}

impl RecordsArgs {
    pub fn run_command(self) -> Result<()> {
        self.result_args.run_with_output(|output| {
            let Some(size) = &self.size else {
                return self.write_table(output);
            };
            let rules = self.solver_args.rules();
            self.write_record(size.get_validated_size(rules)?, rules, output)
        })
    }

    fn write_table(&self, output: &mut Output) -> Result<()> {
        let rule_flags = self.solver_args.rule_flags();
        let records: Vec<&Record> = RECORDS
            .iter()
            .filter(|record| rule_flags.is_none_or(|rules| record.matches_rules(rules)))
            .collect();
        if !self.result_args.json {
            return output.write_text(&format_record_table(&records));
        }
        for record in records {
            output.write_json(&RecordReport::new(record.size(), record.rules))?;
        }
        Ok(())
    }

    fn write_record(&self, size: Size, rules: Rules, output: &mut Output) -> Result<()> {
        if self.result_args.json {
            return output.write_json(&RecordReport::new(size, rules));
        }
        let Some(record) = find_record(size, rules) else {
            bail!(format_no_record(size, rules));
        };
        let mut grid = record.example.grid();
        if grid.size() != size {
            grid.transform(Transform::Transpose);
        }
        output.write_text(&self.output_args.format_grid(&grid, rules))?;
        if output.is_terminal() && io::stderr().is_terminal() {
            print_to_stderr(record.format_summary());
        }
        Ok(())
    }
}
