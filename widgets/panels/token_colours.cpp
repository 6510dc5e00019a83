#include "widgets/panels/token_colours.h"

#include "sessions/probe_reading.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/plots/colours.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

constexpr int strongestAlpha = 150;
/// In nats. The scale is fixed, so that answers can be compared.
constexpr double fullKl = 4;

/// `place` runs from 0 to 1 along the legend.
QColor shadeAt(double place, TokenColour colour) {
    const auto faded = [](const QColor& hue, double share) {
        return colours::withAlpha(hue, static_cast<int>(std::lround(share * strongestAlpha)));
    };
    place = std::clamp(place, 0.0, 1.0);
    if (colour == TokenColour::Kl) {
        return faded(colours::series(3), place);
    }
    return faded(place < 0.5 ? colours::falseClass : colours::trueClass, std::abs(2 * place - 1));
}

class ShadeStrip : public QWidget {
public:
    void setColour(TokenColour colour) {
        m_colour = colour;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), palette().base());
        for (int x = 0; x < width(); ++x) {
            painter.fillRect(x, 0, 1, height(), shadeAt(x / (width() - 1.0), m_colour));
        }
        painter.setPen(palette().mid().color());
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }

private:
    TokenColour m_colour = TokenColour::None;
};

} // namespace

std::optional<QColor> shadeOf(const AnswerToken& token, TokenColour colour) {
    if (colour == TokenColour::ProbeScore && token.probeScore) {
        return shadeAt(*token.probeScore, colour);
    }
    if (colour == TokenColour::Kl && token.kl > 0) {
        return shadeAt(std::sqrt(token.kl / fullKl), colour);
    }
    return std::nullopt;
}

TokenColourBar::TokenColourBar(Selection& selection) {
    auto* choice = choiceBox<TokenColour>(
        tr("Token colour"),
        tr("What shades each token of the answers. Point at a token, or use the arrow keys in an "
           "answer, for its values and the likeliest tokens in its place"),
        {{tr("none"), tr("Only the first difference is marked")},
         {tr("probe score"),
          tr("The best probes' probability of the positive class, as the unsteered model reads the "
             "answer up to that token")},
         {tr("KL"), tr("How far steering moved the prediction of each steered token")}},
        [&selection](TokenColour colour) {
            selection.edit([=](ViewState& view) { view.tokenColour = colour; });
        });
    auto* legend = named(new QWidget, tr("Token legend"), {});
    auto* low = plainLabel();
    auto* high = plainLabel();
    auto* strip = new ShadeStrip;
    strip->setFixedSize(4 * fontMetrics().height(), fontMetrics().height() - 2);
    auto* scale = new QHBoxLayout(legend);
    scale->setContentsMargins({});
    scale->setSpacing(4);
    scale->addWidget(low);
    scale->addWidget(strip);
    scale->addWidget(high);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(legend);
    addLabelled(*row, tr("Colour"), choice);
    legend->hide();

    connect(&selection, &Selection::changed, this, [=, this, &selection] {
        choice->setCurrentIndex(static_cast<int>(selection.view().tokenColour));
        const TokenColour colour = shownTokenColour(selection);
        legend->setVisible(colour != TokenColour::None && selection.probes());
        if (legend->isHidden()) {
            return;
        }
        const bool kl = colour == TokenColour::Kl;
        const auto classAt = [&](int label) {
            return fontMetrics().elidedText(
                qt(className(selection.probes()->request, label)).simplified(), Qt::ElideRight,
                5 * fontMetrics().height());
        };
        strip->setColour(colour);
        low->setText(kl ? "0" : classAt(0));
        high->setText(kl ? tr("%1 nats").arg(fullKl) : classAt(1));
        legend->setToolTip(plainTooltip(
            kl ? tr("The shade grows with the square root of the KL, so its middle is at %1")
                     .arg(fullKl / 4)
               : tr("The probe score from 0 to 1, with no shade at 0.5. The probes were fitted on "
                    "whole texts, so read a score in mid-sentence with care")));
    });
}

TokenColour shownTokenColour(const Selection& selection) {
    const ViewState& view = selection.view();
    const bool ofAnotherConcept =
        selection.generation() && selection.generation()->request.probeRun != view.probeRun;
    return view.tokenColour == TokenColour::ProbeScore && ofAnotherConcept ? TokenColour::None
                                                                           : view.tokenColour;
}

} // namespace headway
