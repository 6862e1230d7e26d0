//! The likeliest ratings of many players, from their matches. A draw counts as half a win.

use crate::stats::{ELO_PER_LOGIT, Z_95, expected_score};

/// Two players' numbers, and the first one's score, from 0 to 1, in each pair of games.
pub struct Meeting {
    pub players: [usize; 2],
    pub pairs: Vec<f64>,
}

impl Meeting {
    /// A clean sweep has no finite rating, so it counts as if one game had been drawn.
    fn points(&self) -> f64 {
        self.pairs.iter().sum::<f64>().clamp(0.25, self.pairs.len() as f64 - 0.25)
    }
}

type Matrix = Vec<Vec<f64>>;

/// The first player is at 0.
pub struct Ratings {
    elos: Vec<f64>,
    meetings: Vec<([usize; 2], f64)>,
    /// How far each rating moves for each point that a player gains.
    response: Matrix,
}

impl Ratings {
    /// The meetings must link all the players.
    pub fn fit(players: usize, meetings: &[Meeting]) -> Self {
        let (mut elos, mut response) = (vec![0.0; players], Matrix::new());
        let expected = |elos: &[f64], [a, b]: [usize; 2]| expected_score(elos[a] - elos[b]);
        // Newton's method.
        for _ in 0..50 {
            let (mut surplus, mut slopes) = (vec![0.0; players], vec![vec![0.0; players]; players]);
            for meeting in meetings {
                let ([a, b], count, share) =
                    (meeting.players, meeting.pairs.len() as f64, expected(&elos, meeting.players));
                for (one, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                    surplus[one] += sign * (meeting.points() - count * share);
                    slopes[one][one] += count * share * (1.0 - share) / ELO_PER_LOGIT;
                    slopes[one][other] -= count * share * (1.0 - share) / ELO_PER_LOGIT;
                }
            }
            response = inverse_without_first(slopes);
            for (elo, row) in elos.iter_mut().zip(&response) {
                *elo += row.iter().zip(&surplus).map(|(response, points)| response * points).sum::<f64>();
            }
        }
        // The extra term is one imagined pair half a point out, so that a run of equal results is not certain.
        let variance = |meeting: &Meeting| {
            let share = expected(&elos, meeting.players);
            (meeting.players, 0.0625 + meeting.pairs.iter().map(|pair| (pair - share).powi(2)).sum::<f64>())
        };
        Self { meetings: meetings.iter().map(variance).collect(), elos, response }
    }

    /// One player's Elo over another's, and its 95% margin.
    pub fn gap(&self, one: usize, other: usize) -> (f64, f64) {
        let pull = |player: usize| self.response[one][player] - self.response[other][player];
        let variance: f64 =
            self.meetings.iter().map(|&([a, b], variance)| (pull(a) - pull(b)).powi(2) * variance).sum();
        (self.elos[one] - self.elos[other], Z_95 * variance.sqrt())
    }
}

/// Gauss-Jordan elimination, with the first row and column as zeros. The rest is positive definite.
fn inverse_without_first(mut matrix: Matrix) -> Matrix {
    matrix[0].fill(0.0);
    matrix.iter_mut().for_each(|row| row[0] = 0.0);
    for pivot in 1..matrix.len() {
        let scale = 1.0 / std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|entry| *entry *= scale);
        let scaled = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|row| row.0 != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&scaled).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meeting(players: [usize; 2], won: usize, lost: usize) -> Meeting {
        Meeting { players, pairs: [vec![1.0; won], vec![0.0; lost]].concat() }
    }

    #[test]
    fn sixty_percent_is_seventy_elo_and_gaps_add_up_along_a_chain() {
        let ratings = Ratings::fit(3, &[meeting([1, 0], 600, 400), meeting([1, 2], 400, 600)]);
        let rounded = |(elo, margin): (f64, f64)| (elo.round(), margin.round());
        // The standard error is 1.549%, and a point of score is 7.24 Elo there.
        assert_eq!([rounded(ratings.gap(1, 0)), rounded(ratings.gap(2, 1))], [(70.0, 22.0); 2]);
        assert_eq!(rounded(ratings.gap(2, 0)), (141.0, 31.0));
    }

    #[test]
    fn the_margins_of_a_round_robin_cover_planted_ratings_nineteen_times_in_twenty() {
        let (mut rng, planted) = (fastrand::Rng::with_seed(1), [0.0, 250.0, -80.0, 100.0]);
        let mut is_covered = || {
            let meetings = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].map(|[a, b]| {
                let won = (0..100).filter(|_| rng.f64() < expected_score(planted[a] - planted[b])).count();
                meeting([a, b], won, 100 - won)
            });
            let (elo, margin) = Ratings::fit(4, &meetings).gap(1, 2);
            (elo - 330.0).abs() < margin
        };
        let covered = (0..1000).filter(|_| is_covered()).count();
        assert!((930..=970).contains(&covered), "{covered}");
    }

    #[test]
    fn a_clean_sweep_has_a_finite_rating() {
        let (elo, margin) = Ratings::fit(2, &[meeting([1, 0], 50, 0)]).gap(1, 0);
        assert!((900.0..940.0).contains(&elo) && margin > 300.0, "{elo} ± {margin}");
    }
}
