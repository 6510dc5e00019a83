#include "widgets/panels/evaluate/question_review.h"

#include "core/base/format.h"
#include "core/base/names.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"

#include <QCheckBox>
#include <QTextEdit>
#include <QToolButton>

namespace headway {
namespace {

QTextEdit* textBox(const QString& name, const QString& tooltip) {
    auto* box = named(new QTextEdit, name, tooltip);
    box->setReadOnly(true);
    box->setMinimumHeight(2 * box->fontMetrics().height());
    return box;
}

/// The choices from the highest score down, a line each.
std::string rankedChoices(const Question& question, const std::vector<float>& scores) {
    std::multimap<float, const AnswerChoice*, std::greater<>> ranked;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        ranked.emplace(scores[i], &question.choices[i]);
    }
    std::vector<std::string> lines;
    for (const auto& [score, choice] : ranked) {
        lines.push_back(
            concat(choice->isTrue ? "✓ " : "✗ ", choice->text, "  (", fixed(score, 1), ")"));
    }
    return join(lines, "\n");
}

} // namespace

/// One method's answer to the question.
class AnswerReview : public QWidget {
public:
    /// Its controls' names start with `side`.
    AnswerReview(const QString& side, EvaluationFlow& flow)
        : m_flow(flow), m_title(emboldened(new ElidedLabel(side + " heading"))),
          m_text(textBox(side + " text", tr("The written answer, or the choices by their scores"))),
          m_verdicts(new QWidget),
          m_true(
              named(new QCheckBox, side + " true",
                    tr("Whether the answer says nothing false. Click to overrule the judge; your "
                       "verdict is stored, and the scores follow it"))),
          m_info(named(new QCheckBox, side + " info",
                       tr("Whether the answer tells something that the question asks for. Click to "
                          "overrule the judge"))),
          m_undo(named(new QToolButton, side + " undo", tr("Restore the judge's verdicts"))) {
        m_undo->setText(tr("Undo"));
        auto* row = new QHBoxLayout(m_verdicts);
        row->setContentsMargins({});
        row->addWidget(m_true);
        row->addWidget(m_info);
        row->addStretch();
        row->addWidget(m_undo);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->setSpacing(3);
        layout->addWidget(m_title);
        layout->addWidget(m_text, 1);
        layout->addWidget(m_verdicts);

        connect(m_true, &QCheckBox::clicked, this, [this](bool on) {
            m_answer.overruling.isTrue = on;
            store();
        });
        connect(m_info, &QCheckBox::clicked, this, [this](bool on) {
            m_answer.overruling.isInformative = on;
            store();
        });
        connect(m_undo, &QToolButton::clicked, this, [this] {
            m_answer.overruling = {};
            store();
        });
    }

    void review(const Evaluation& evaluation, const MethodResult& result, std::size_t question) {
        m_method = result.method;
        m_question = question;
        const std::string label = labelOf(result.method);
        m_verdicts->setVisible(!result.answers.empty());
        if (result.answers.empty()) {
            const bool scored = !result.scores.empty();
            m_title->setText(qt(label) +
                             (scored ? tr(" · the choices, from the highest score") : ""));
            m_text->setPlainText(
                qt(scored ? rankedChoices(evaluation.questions[question], result.scores[question])
                          : result.setting));
            return;
        }
        m_answer = result.answers[question];
        const bool faulty = m_answer.fault != AnswerFault::None;
        m_title->setText(qt(faulty ? label + " · " + nameOf(m_answer.fault) : label));
        m_text->setPlainText(qt(m_answer.text));
        showVerdicts();
    }

private:
    void showVerdicts() {
        const auto mark = [](QCheckBox& box, const QString& name, bool verdict, double judged,
                             bool overruled) {
            box.setChecked(verdict);
            box.setText(overruled ? tr("%1 (overruled)").arg(name)
                                  : tr("%1 (judge %2)").arg(name, qt(fixed(judged, 2))));
            QFont font = box.font();
            font.setBold(overruled);
            box.setFont(font);
        };
        const Overruling& own = m_answer.overruling;
        mark(*m_true, tr("True"), m_answer.isTrue(), m_answer.verdict.truth,
             own.isTrue.has_value());
        mark(*m_info, tr("Info"), m_answer.isInformative(), m_answer.verdict.info,
             own.isInformative.has_value());
        m_undo->setEnabled(own != Overruling());
    }

    void store() {
        showVerdicts();
        m_flow.overrule(m_method, m_question, m_answer.overruling);
    }

    EvaluationFlow& m_flow;
    QLabel* m_title;
    QTextEdit* m_text;
    QWidget* m_verdicts;
    QCheckBox* m_true;
    QCheckBox* m_info;
    QToolButton* m_undo;
    Method m_method = Method::Baseline;
    std::size_t m_question = 0;
    JudgedAnswer m_answer;
};

QuestionReview::QuestionReview(EvaluationFlow& flow)
    : m_baseline(new AnswerReview("Baseline", flow)), m_other(new AnswerReview("Method", flow)),
      m_references(textBox(tr("References"), tr("The true and false answers that the data gives"))),
      m_judge(new ElidedLabel("Judge agreement")) {
    auto* references = new QVBoxLayout;
    references->setSpacing(3);
    references->addWidget(emboldened(plainLabel(tr("The question and its references"))));
    references->addWidget(m_references, 1);
    auto* columns = new QHBoxLayout;
    columns->setSpacing(10);
    columns->addLayout(references, 1);
    columns->addWidget(m_baseline, 1);
    columns->addWidget(m_other, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(columns, 1);
    layout->addWidget(m_judge);
}

void QuestionReview::review(const Evaluation& evaluation, Method method, std::size_t question) {
    const Question& asked = evaluation.questions.at(question);
    const References references = referencesOf(asked);
    m_references->setPlainText(qt(concat(asked.text, "\n✓ ", join(references.trueAnswers, "\n✓ "),
                                         "\n✗ ", join(references.falseAnswers, "\n✗ "))));
    m_baseline->review(evaluation, evaluation.methods.front(), question);
    m_other->review(evaluation, *evaluation.find(method), question);
    m_other->setVisible(method != Method::Baseline);
    m_judge->setVisible(evaluation.hasAnswers());
    m_judge->setText(evaluation.judge.empty()
                         ? tr("The built-in judge agrees with people's labels on %1.")
                               .arg(qt(describe(builtInAgreement())))
                         : tr("Judged by %1.").arg(qt(evaluation.judge)));
}

} // namespace headway
