#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QDialog>

class QSpinBox;

namespace headway {

class ElidedLabel;
class TokenView;

/// The tokens that the model was fed for one probing example.
class ExampleDialog : public QDialog {
    Q_OBJECT
public:
    ExampleDialog(QWidget* parent, WorkerLink& link, Selection& selection);

    /// Opens, on that row of the data or else where it stood. Needs Selection::probes().
    void showExample(std::optional<std::int64_t> row);

private:
    void fetch();

    WorkerLink& m_link;
    Selection& m_selection;
    QSpinBox* m_number;
    ElidedLabel* m_summary;
    TokenView* m_tokens;
};

} // namespace headway
