#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QDialog>

class QGridLayout;
class QPushButton;

namespace headway {

class AnswerView;
class ElidedLabel;
class NoticeBar;
class NumberList;

/// The prompt's steered answer at several strengths, side by side.
///
/// A ladder takes the place of the pair on Channel::Answer. The dialog is modal, so while it is
/// open all that happens on that channel is its own.
class LadderDialog : public QDialog {
    Q_OBJECT
public:
    LadderDialog(QWidget* parent, WorkerLink& link, const Selection& selection);

    /// Starts writing at once.
    void open() override;
    /// Stops what is still being written.
    void done(int result) override;

signals:
    /// After it has closed.
    void picked(double alpha);

private:
    struct Card {
        QPushButton* strength;
        AnswerView* text;
    };

    void ask();
    void arrangeCards();
    void showAnswers(const std::vector<Answer>& answers);

    WorkerLink& m_link;
    const Selection& m_selection;
    ElidedLabel* m_title;
    NumberList* m_strengths;
    NoticeBar* m_notice;
    QGridLayout* m_grid;
    std::vector<Card> m_cards;
    /// Those on show.
    std::vector<double> m_alphas;
};

} // namespace headway
