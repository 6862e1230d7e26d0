//! A review as text, JSON and annotated PGN.

use super::{Review, Tally};
use crate::coach::json::{Json, ToJson, object};
use crate::coach::remark::text_of;
use crate::coach::sentences::head;
use crate::coach::voice::percent;
use crate::error::Result;
use crate::notation::Record;

impl Review {
    /// The summary, and then the remarks on each move that has a better line.
    pub fn to_text(&self) -> String {
        let mut text = text_of(&self.remarks);
        for (judged, at) in self.steps().filter(|(judged, _)| judged.has_lesson()) {
            text += &format!("\n{}{}\n", self.voice.numbered(at, judged.mv), judged.grade.mark());
            text.extend(judged.remarks.iter().flat_map(|remark| ["  ", &remark.text, "\n"]));
        }
        text
    }

    /// As JSON, with the fields that the manual lists.
    pub fn to_json(&self) -> String {
        let record = &self.record;
        let moves = self.steps().zip(self.comments().skip(1)).map(|((judged, at), comment)| {
            let text = self.voice.mv(at, judged.mv);
            judged.fields().and(object! { text: text, side: at.side_to_move(), fen: *at, comment: comment })
        });
        object! {
            language: self.voice.language,
            effort: self.effort,
            tags: Json::object(record.tags().iter().map(|(name, value)| (name.as_str(), value.json()))),
            result: record.result().map(|result| result.to_string()),
            start: *record.start(),
            comment: self.comments().next(),
            fault: record.fault().map(ToString::to_string),
            red: self.red,
            black: self.black,
            turning_points: self.turning_points,
            scores: self.scores(),
            remarks: self.remarks,
            moves: moves.collect::<Vec<_>>(),
        }
        .document()
    }

    /// The record in PGN, with the remarks after its own comments and the better lines as variations. What
    /// would pass one of a record's limits is left out.
    pub fn to_pgn(&self) -> String {
        let (mut record, mut comments) = (self.record.clone(), self.comments());
        let mut annotate = |record: &mut Record, node, remarks: &str| {
            record.set_comment(node, &format!("{}\n{remarks}", comments.next().unwrap_or_default()))
        };
        let _ = annotate(&mut record, Record::ROOT, &text_of(&self.remarks));
        let (mut parent, scores) = (Record::ROOT, self.scores().into_iter().skip(1));
        for (((node, _), judged), score) in self.record.line_after(Record::ROOT).zip(&self.moves).zip(scores)
        {
            let mut remarks = format!("[%red {}] {}", percent(score), judged.grade.mark());
            if judged.remarks.len() > 1 {
                remarks += &format!(" {}", judged.to_text());
            }
            let _ = annotate(&mut record, node, &remarks);
            if judged.has_lesson() {
                let _: Result<_> =
                    head(&judged.best.moves).iter().try_fold(parent, |at, &mv| record.add_move(at, mv));
            }
            parent = node;
        }
        record.to_pgn(self.voice.notation())
    }
}

impl ToJson for Tally {
    fn json(&self) -> Json {
        object! { accuracy: self.accuracy, inaccuracies: self.inaccuracies, mistakes: self.mistakes, blunders: self.blunders }
    }
}
