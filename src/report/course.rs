//! The reports over several exercises: each student's scores side by side, and their sum.

use std::collections::BTreeMap;
use std::path::Path;

use super::class::{ClassSummary, Student};
use super::draft::Draft;
use super::sheet::{Sheet, score_cell};
use super::{GRADES, INDEX, html};
use crate::base::fault::Fault;
use crate::grade::points::Points;
use crate::grade::results::Status;

/// One student in every exercise; `None` where nothing of theirs was found.
pub(super) struct Record<'a> {
    pub name: &'a str,
    pub parts: Vec<Option<&'a Student>>,
}

impl Record<'_> {
    /// `None` while any part is `ungraded`, as a sum without it would be a wrong grade.
    pub fn total(&self) -> Option<Points> {
        self.parts.iter().flatten().map(|student| student.score).sum()
    }

    pub fn status(&self) -> Status {
        let statuses = || self.parts.iter().flatten().map(|student| student.status);
        if self.total().is_none() { Status::Ungraded } else { statuses().min().unwrap_or(Status::Missing) }
    }
}

/// Writes `grades.csv` and `index.html` over classes whose folders are in `dir`.
pub fn course_overview(dir: &Path, classes: &[ClassSummary]) -> Result<(), Fault> {
    let mut by_name = BTreeMap::new();
    for (column, class) in classes.iter().enumerate() {
        for student in &class.students {
            by_name.entry(&*student.name).or_insert_with(|| vec![None; classes.len()])[column] =
                Some(student);
        }
    }
    let records: Vec<_> = by_name.into_iter().map(|(name, parts)| Record { name, parts }).collect();
    let max_score = classes.iter().map(|class| class.max_score).sum();

    let mut sheet = Sheet::new(classes.iter().map(|class| &*class.exercise), &[]);
    for record in &records {
        let parts = record.parts.iter().map(|part| score_cell(part.and_then(|student| student.score)));
        sheet.row(record.name, [record.total(), Some(max_score)], record.status(), parts);
    }
    let draft = Draft::open(dir, &[GRADES, INDEX].map(str::to_owned))?;
    draft.put(GRADES, &sheet.into_bytes())?;
    draft.stream(INDEX, |out| html::course(out, classes, &records, max_score))?;
    draft.publish()
}
