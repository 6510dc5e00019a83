#pragma once

#include <QWidget>

namespace headway {

class TrainingFlow;

/// Chooses the sentence pairs, from the catalogue or the user's files.
class PairsPicker : public QWidget {
    Q_OBJECT
public:
    explicit PairsPicker(TrainingFlow& flow);
};

/// One line on the rest of the Data page's choice.
QWidget* pairsSummary(TrainingFlow& flow);

} // namespace headway
