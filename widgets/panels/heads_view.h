#pragma once

#include "widgets/answer_flow.h"

#include <QSplitter>

namespace headway {

class ScatterPanel;

/// Lays out the panels of a probed model: the plots above, steering and answers below.
class HeadsView : public QSplitter {
    Q_OBJECT
public:
    HeadsView(WorkerLink& link, Selection& selection, AnswerFlow& answers);

    const Scatter& scatter() const;

private:
    ScatterPanel* m_scatter;
};

} // namespace headway
