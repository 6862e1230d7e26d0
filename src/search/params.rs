//! Every tuned number of the search, in one table.
//!
//! Margins are centipawns. Reductions are in 1024ths of a ply. The lab tunes them by SPSA, and measures an
//! idea by giving it a depth or a weight at which it never applies.

use super::score;

macro_rules! params {
    ($($name:ident = $default:literal,)+) => {
        #[derive(Clone, Copy, Debug)]
        pub struct Params {
            $(pub $name: i32,)+
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        #[cfg(feature = "internals")]
        impl Params {
            pub const NAMES: &[&str] = &[$(stringify!($name)),+];

            pub fn by_name(&mut self, name: &str) -> Option<&mut i32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)+
                    _ => None,
                }
            }
        }
    };
}

impl Params {
    /// A fail high that rests on static evals, pulled toward `beta`.
    #[inline(always)]
    pub fn pulled(&self, value: i32, beta: i32) -> i32 {
        score::pulled(value, 8 - self.static_pull_8ths, beta, self.static_pull_8ths)
    }

    /// A static eval, faded toward a draw as the move limit nears.
    #[inline(always)]
    pub fn faded(&self, value: i32, plies_left: i32) -> i32 {
        let idle_plies = (120 - plies_left - self.fade_from_ply).max(0);
        value * (1024 - idle_plies * self.fade_1024ths_per_ply) / 1024
    }

    /// With less pruning, by so many steps: first none that rests on the order of the moves, then
    /// none but the null move, and then none at all.
    pub fn with_less_pruning(mut self, steps: usize) -> Self {
        const NEVER: i32 = 999;
        if steps >= 1 {
            (self.lmp_max_depth, self.lmr_min_depth, self.lmr_history_1024ths) = (0, NEVER, 0);
            (self.unlikely_max_depth, self.raised_alpha_min_depth) = (0, NEVER);
        }
        if steps >= 2 {
            (self.rfp_max_depth, self.razor_max_depth, self.probcut_min_depth) = (0, 0, NEVER);
            (self.futility_max_depth, self.see_max_depth, self.tt_fail_high_slack) = (0, 0, 0);
        }
        if steps >= 3 {
            self.nmp_min_depth = NEVER;
        }
        self
    }
}

params! {
    aspiration_min_depth = 4,
    aspiration_window = 10,

    rout_lead = 1000,
    rout_min_depth = 3,

    hunt_deficit = 300,
    hunt_share_16ths = 4,

    tt_fail_high_slack = 1,
    iir_min_depth = 2,
    static_pull_8ths = 3,
    fail_high_pull = 3,

    rfp_max_depth = 9,
    rfp_base = -16,
    rfp_margin = 23,
    rfp_square = 4,
    rfp_improving = 38,
    rfp_cut_node = 12,
    rfp_tt_depth = 14,
    rfp_rating_8192ths = 9,
    rfp_threat = 70,
    rfp_doubt_16ths = 8,
    rfp_score_256ths = 20,

    razor_max_depth = 4,
    razor_margin = 435,

    nmp_min_depth = 2,
    nmp_margin = 28,
    nmp_margin_per_depth = 10,
    nmp_reduction = 4500,
    nmp_reduction_per_depth = 358,
    nmp_reduction_per_margin = 9,
    nmp_verify_min_depth = 12,

    probcut_min_depth = 5,
    probcut_margin = 185,
    probcut_reduction = 4,

    lmp_max_depth = 12,
    lmp_base = 8,
    lmp_tt_pv = 16,
    lmp_square_16ths = 16,

    unlikely_max_depth = 12,
    unlikely_margin = 5400,
    unlikely_tt_pv = 3500,

    futility_max_depth = 8,
    futility_base = 34,
    futility_margin = 46,
    futility_tt_pv = 45,
    futility_score_256ths = 8,
    futility_appeal_1024ths = 61,
    futility_rating_8192ths = 28,

    see_max_depth = 10,
    see_quiet_base = 155,
    see_quiet_margin = 68,
    see_capture_margin = 420,
    see_history_1024ths = 30,
    see_check_margin = 1040,
    see_good_capture_margin = 60,

    singular_min_depth = 6,
    singular_margin_16ths = 25,
    singular_double_margin = 20,
    singular_shallow_margin = 25,

    lmr_min_depth = 2,
    lmr_base = 650,
    lmr_log_product = 305,
    lmr_cut_node = 1800,
    lmr_not_improving = 1050,
    lmr_tt_pv = 1400,
    lmr_check = 1000,
    lmr_tt_capture = 450,
    lmr_many_cutoffs = 1050,
    lmr_no_tt_move = 700,
    lmr_pv = 700,
    lmr_capture = 700,
    lmr_tt_deep = 700,
    lmr_late_number = 6,
    lmr_after_late_move = 600,
    lmr_per_doubt = 6,
    lmr_usual_doubt = 15,
    lmr_per_ply = 80,
    lmr_per_centipawn = 5,
    lmr_history_1024ths = 139,
    research_deeper_margin = 45,
    raised_alpha_min_depth = 3,

    quiescence_max_captures = 3,
    delta_margin = 122,
    delta_victim_16ths = 20,
    quiescence_see_margin = 105,

    policy_min_depth = 1,
    policy_weight = 21,
    policy_neutral = 830,
    policy_least = 2150,

    history_bonus_per_depth = 350,
    history_bonus_base = 115,
    history_bonus_max = 2550,
    history_malus_per_depth = 290,
    history_malus_base = 640,
    history_malus_max = 2250,
    quiet_malus_16ths = 9,
    capture_malus_16ths = 13,
    research_bonus_16ths = 10,
    fail_low_bonus_16ths = 11,
    swing_bonus_per_centipawn = 16,
    swing_bonus_max = 1200,
    main_history_16ths = 20,
    main_history_kept_16ths = 9,
    capture_history_16ths = 18,
    continuation_history_16ths = 17,
    correction_1024ths = 6,
    move_correction_1024ths = 6,
    pair_correction_1024ths = 6,

    smoothing_16ths = 2,
    fade_from_ply = 50,
    fade_1024ths_per_ply = 6,

    defer_min_depth = 3,
    helper_less_reduction = 500,

    time_horizon = 25,
    time_hard_multiple = 7,
    time_stretch_100ths = 87,
    time_share_power_100ths = 118,
    time_swing_power_100ths = 40,
    time_new_move_100ths = 339,
    time_new_reply_100ths = 134,
}
