#pragma once

#include "widgets/panels/debias/settings_form.h"
#include "widgets/training_flow.h"

namespace headway {

/// All the settings of a training.
class TrainingForm : public SettingsForm<TrainRequest> {
    Q_OBJECT
public:
    explicit TrainingForm(TrainingFlow& flow);

private:
    void addPairs();
    void addLosses();
    void addSchedule();
    void addRunning();
    void addOutput();

    TrainingFlow& m_flow;
};

} // namespace headway
