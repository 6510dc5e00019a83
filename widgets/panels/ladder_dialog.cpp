#include "widgets/panels/ladder_dialog.h"

#include "sessions/ladder.h"
#include "widgets/answer_request.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/number_list.h"
#include "widgets/controls/rows.h"
#include "widgets/machine_settings.h"
#include "widgets/pace.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/answer_view.h"
#include "widgets/panels/notice_bar.h"

#include <QGridLayout>
#include <QPushButton>

#include <QScrollBar>
#include <algorithm>

namespace headway {
namespace {

std::vector<double> defaultStrengths() {
    return {-20, -10, 0, 5, 10, 15, 20, 30};
}

} // namespace

LadderDialog::LadderDialog(QWidget* parent, WorkerLink& link, const Selection& selection)
    : QDialog(parent), m_link(link), m_selection(selection),
      m_title(emboldened(new ElidedLabel("Ladder title"))),
      m_strengths(named(new NumberList(true), tr("Strengths"),
                        tr("Up to eight values of α. With 0 among them, each answer is marked "
                           "where it first leaves that one"))),
      m_notice(new NoticeBar("Ladder notice", link, {Channel::Answer})), m_grid(new QGridLayout) {
    setWindowTitle(tr("Ladder of Strengths"));
    resize(1180, 600);
    m_strengths->setDefaults(defaultStrengths());
    auto* write = emboldened(named(new QPushButton(tr("Ask")), tr("Ask the ladder"),
                                   tr("Write the answers, or stop them while they are written")));
    write->setAutoDefault(false);
    auto* header = new QHBoxLayout;
    addLabelled(*header, tr("&Strengths"), m_strengths, 1);
    header->addWidget(write);
    header->addWidget(
        new ActivityBar(tr("Ladder progress"), link, {Channel::Prepare, Channel::Answer}), 1);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_title);
    layout->addLayout(header);
    layout->addWidget(m_notice);
    layout->addLayout(m_grid, 1);

    m_grid->setVerticalSpacing(4);
    for (std::size_t index = 0; index < mostRungs; ++index) {
        const Card& card =
            m_cards.emplace_back(Card{emboldened(named(new QPushButton(this), tr("Rung"),
                                                       tr("Set the slider to this strength"))),
                                      new AnswerView(tr("Rung answer"), false)});
        card.strength->setAutoDefault(false);
        card.text->setParent(this);
        connect(card.strength, &QPushButton::clicked, this, [this, index] {
            accept();
            emit picked(m_alphas.at(index));
        });
    }

    connect(m_strengths, &QLineEdit::returnPressed, this, &LadderDialog::ask);
    connect(write, &QPushButton::clicked, this,
            [this] { m_link.busy(Channel::Answer) ? cancelAnswer(m_link) : ask(); });
    const auto refresh = [this, write] {
        write->setText(m_link.busy(Channel::Answer) ? tr("Stop") : tr("Ask"));
    };
    connect(&link, &WorkerLink::started, this, refresh);
    connect(&link, &WorkerLink::ended, this, refresh);
    // A probe that ends meanwhile brings other heads.
    connect(&selection, &Selection::loaded, this, [this] {
        if (isVisible()) {
            reject();
        }
    });
}

void LadderDialog::open() {
    if (canAnswer(m_link, m_selection)) {
        QDialog::open();
        ask();
    }
}

void LadderDialog::done(int result) {
    m_link.cancel(Channel::Answer);
    QDialog::done(result);
}

void LadderDialog::ask() {
    m_link.cancel(Channel::Answer);
    m_alphas = m_strengths->numbers().empty() ? defaultStrengths() : m_strengths->numbers();
    m_title->setText(tr("Answers to “%1”").arg(qt(m_selection.view().prompt).simplified()));
    arrangeCards();

    const GenerateRequest request = answerRequest(m_selection);
    prepareToAnswer(m_link, request);
    const auto work = [this, request, alphas = m_alphas](Workbench& workbench,
                                                         const Progress& progress,
                                                         const WorkerLink::Post& post) {
        const auto send = [&](const std::vector<Answer>& answers) {
            post([this, answers] { showAnswers(answers); });
        };
        Pace pace;
        try {
            send(generateLadder(workbench, request, alphas, progress,
                                [&](const std::vector<Answer>& answers) {
                                    if (pace.admits(false)) {
                                        send(answers);
                                    }
                                }));
        } catch (const std::exception&) {
            // As a failure of the channel, it would stay on show above the pair of answers too.
            if (const Failure failure = currentFailure();
                failure.kind != Failure::Kind::Cancelled) {
                post([this, failure] { m_notice->showFailure(withSettingsAdvice(failure)); });
            }
        }
    };
    m_link.request(Channel::Answer, Urgency::Interactive, work);
}

void LadderDialog::arrangeCards() {
    constexpr int widest = 4;
    const auto count = static_cast<int>(std::min(m_alphas.size(), m_cards.size()));
    const int columns = count <= widest ? count : (count + 1) / 2;
    for (int index = 0; index < std::ssize(m_cards); ++index) {
        const Card& card = m_cards[index];
        m_grid->removeWidget(card.strength);
        m_grid->removeWidget(card.text);
        if (index < count) {
            card.strength->setText(qt(concat("α ", m_alphas[index])));
            card.strength->setAccessibleName(card.strength->text());
            m_grid->addWidget(card.strength, index / columns * 2, index % columns);
            m_grid->addWidget(card.text, index / columns * 2 + 1, index % columns);
        }
        card.strength->setVisible(index < count);
        card.text->setVisible(index < count);
        card.text->showAnswer({}, {});
    }
    for (int column = 0; column < widest; ++column) {
        m_grid->setColumnStretch(column, column < columns ? 1 : 0);
    }
}

void LadderDialog::showAnswers(const std::vector<Answer>& answers) {
    const std::size_t zero = std::ranges::find(m_alphas, 0.0) - m_alphas.begin();
    for (std::size_t i = 0; i < answers.size(); ++i) {
        const Answers pair{answers[zero < answers.size() ? zero : i], answers[i]};
        // A strong rung may go on in blank lines, which would carry its words out of sight.
        QScrollBar& scroll = *m_cards[i].text->verticalScrollBar();
        const int place = scroll.value();
        m_cards[i].text->showAnswer(pair.steered, pair.firstDifference());
        scroll.setValue(place);
    }
}

} // namespace headway
