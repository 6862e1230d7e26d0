// The host's side of the trainer.
#pragma once

#include "device.h"
#include "optimizer.h"
#include "pass.h"

class Trainer {
  public:
    explicit Trainer(const Plan& plan) {
        check_shape(plan.width, plan.king_buckets, plan.threat_units);
        study.plan = plan;
        for (int array = 0; array < ARRAYS; array++) {
            const Part& part = plan.parts[array];
            study.firsts[array + 1] = study.firsts[array] + part.copies * part.len / 8;
            study.skips[array + 1] = study.skips[array] + (part.copies > 1 ? part.len / 8 : 0);
            update_jobs += part.len / 8;
        }
        size_t eights = study.firsts[ARRAYS];
        study.samples = allocate<Sample>(plan.capacity);
        study.logits = allocate<float>(LEAVES * plan.compared + 1);
        study.values = allocate<Floats>(eights);
        study.means = allocate<Floats>(eights + study.skips[ARRAYS]);
        study.squares = allocate<Floats>(eights + study.skips[ARRAYS]);
        study.weights = allocate<Eight>(eights);
        study.gradients = allocate<Eight>(REPLICAS * eights);
        auto net = std::make_unique<Net>();
        fill_inputs(*net, plan.king_buckets);
        upload(net.get(), sizeof(Net), offsetof(Tables, net));
    }

    void set(const std::vector<Floats>& values) {
        if (values.size() != study.firsts[ARRAYS]) throw std::runtime_error("the weights do not fit the plan");
        copy(study.values, values.data(), values.size());
        // A step of no length fills in the passes' copy.
        on_threads(update_jobs, Update{study, {}});
    }

    void add(const std::vector<Sample>& samples) {
        if (samples.size() > study.plan.capacity - study.sample_count)
            throw std::runtime_error("the samples do not fit the plan");
        copy(study.samples + study.sample_count, samples.data(), samples.size());
        study.sample_count += samples.size();
    }

    // Returns the weights after the steps.
    std::vector<Floats> take(const std::vector<Step>& steps) {
        const Plan& plan = study.plan;
        if (study.sample_count <= LEAVES * plan.comparisons)
            throw std::runtime_error("there is no sample to learn from");
        for (Step step : steps) {
            if (plan.compared > 0) on_warps(LEAVES * plan.compared, Pass{study, true});
            on_warps(LEAVES * plan.compared + plan.batch, Pass{study, false});
            on_threads(update_jobs, Update{study, step});
            study.steps++;
        }
        std::vector<Floats> values(study.firsts[ARRAYS]);
        copy(values.data(), study.values, values.size());
        return values;
    }

  private:
    Study study{};
    u32 update_jobs = 0;
};
