#include "core/steer/steering.h"

#include "core/base/digits.h"
#include "core/base/error.h"
#include "core/base/names.h"
#include "core/model/site_grid.h"
#include "core/steer/added_concepts.h"
#include "core/steer/site_steering.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

/// "L14H7" and "L14H7:0.5" pick the head. "L14H7=0.5" and "L14H7=off" only adjust it.
void applyItem(Site site, Steering& steering, std::string_view item) {
    const std::size_t mark = item.find_first_of(":=");
    HeadSetting setting = steering.settingOf(parseAt(site, item.substr(0, mark)));
    if (mark == std::string_view::npos || item[mark] == ':') {
        steering.picked.push_back(setting.head);
    }
    if (mark == std::string_view::npos) {
        return;
    }
    const std::string_view value = trimmed(item.substr(mark + 1));
    if (const auto scale = parseNumber<double>(value)) {
        setting.scale = *scale;
    } else if (value == "off") {
        setting.enabled = false;
    } else {
        throw InputError(concat("In \"", item, "\", the scale is not a number."),
                         concat("Write it as in ", item.substr(0, mark), ":0.5."));
    }
    steering.adjust(setting);
}

} // namespace

int Steering::topCount(const HeadGrid& grid) const {
    // The residual stream carries one layer's shift through all later ones.
    return topK.value_or(grid.heads == 1 ? 1 : std::max(1, grid.count() / 20));
}

Steering Steering::resolvedFor(const HeadGrid& grid) const {
    Steering resolved = *this;
    resolved.topK = topCount(grid);
    return resolved;
}

void Steering::chooseHeads(std::string_view text) {
    chooseAt(Site::Heads, *this, text);
}

void chooseAt(Site site, Steering& steering, std::string_view text) {
    steering.picked.clear();
    steering.adjusted.clear();
    const std::string_view first = text.substr(0, text.find(','));
    const auto count = parseNumber<int>(first);
    steering.topK = count.value_or(0);
    for (std::size_t start = count ? first.size() + 1 : 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        applyItem(site, steering, text.substr(start, end - start));
        start = end + 1;
    }
}

HeadSetting Steering::settingOf(HeadId head) const {
    const auto own = std::find_if(adjusted.begin(), adjusted.end(),
                                  [=](const HeadSetting& setting) { return setting.head == head; });
    return own == adjusted.end() ? HeadSetting{head} : *own;
}

void Steering::adjust(const HeadSetting& setting) {
    std::erase_if(adjusted, [&](const HeadSetting& old) { return old.head == setting.head; });
    if (setting != HeadSetting{setting.head}) {
        adjusted.push_back(setting);
    }
}

std::vector<HeadSetting> chosenHeads(const Steering& steering, const ProbeResult& probes) {
    const int count = steering.topCount(probes.grid);
    if (count < 0 || count > probes.grid.count()) {
        throw InputError(concat("Cannot steer the top ", count, " ", nounOf(probes.site), "s."),
                         concat("Choose from 0 to ", probes.grid.count(), ", the model's ",
                                nounOf(probes.site), "s."));
    }
    std::vector<HeadId> ids = probes.ranking();
    ids.resize(count);
    for (const HeadId id : steering.picked) {
        requireAt(probes.site, probes.grid, id);
        if (std::find(ids.begin(), ids.end(), id) == ids.end()) {
            ids.push_back(id);
        }
    }

    std::vector<HeadSetting> heads;
    heads.reserve(ids.size());
    for (const HeadId id : ids) {
        heads.push_back(steering.settingOf(id));
    }
    return heads;
}

std::vector<HeadId> steeredHeads(const Steering& steering, const ProbeResult& probes) {
    std::vector<HeadId> heads;
    for (const HeadSetting& setting : chosenHeads(steering, probes)) {
        if (steering.enabled && setting.enabled) {
            heads.push_back(setting.head);
        }
    }
    return heads;
}

void toggleHead(Steering& steering, const ProbeResult& probes, HeadId head) {
    const auto isChosen = [&] {
        const std::vector<HeadSetting> heads = chosenHeads(steering, probes);
        return std::any_of(heads.begin(), heads.end(),
                           [=](const HeadSetting& setting) { return setting.head == head; });
    };
    HeadSetting setting = steering.settingOf(head);
    if (isChosen() && setting.enabled && steering.enabled) {
        std::erase(steering.picked, head);
        setting.enabled = !isChosen();
    } else {
        steering.enabled = setting.enabled = true;
        if (!isChosen()) {
            steering.picked.push_back(head);
        }
    }
    steering.adjust(setting);
}

std::vector<std::string> namesOf(const std::vector<HeadSetting>& heads) {
    std::vector<std::string> names;
    names.reserve(heads.size());
    for (const HeadSetting& setting : heads) {
        names.push_back(setting.head.name());
    }
    return names;
}

std::vector<std::string> chosenLabels(const Steering& steering, const ProbeResult& probes) {
    std::vector<std::string> labels;
    for (const HeadSetting& setting : chosenHeads(steering, probes)) {
        labels.push_back(probes.label(setting.head));
    }
    return labels;
}

std::string describe(const Steering& steering, const ProbeResult& probes) {
    if (!steering.enabled) {
        return "off";
    }
    const std::size_t count = steeredHeads(steering, probes).size();
    const std::size_t more = activeConcepts(steering).size();
    return concat("α ", steering.alpha, ", ", count, " ", nounOf(probes.site),
                  count == 1 ? ", " : "s, ", nameOf(steering.direction),
                  more == 0 ? "" : concat(" + ", more, more == 1 ? " concept" : " concepts"));
}

Array steeringShift(const Steering& steering, const ProbeResult& probes,
                    const Directions& directions) {
    const HeadGrid& grid = probes.grid;
    Array shift = Array::zeros(shiftShapeAt(probes.site, grid));
    for (const HeadSetting& setting : chosenHeads(steering, probes)) {
        const int index = grid.index(setting.head);
        const double length =
            setting.enabled ? steering.strength() * setting.scale * directions.sigma[index] : 0;
        if (!std::isfinite(static_cast<float>(length))) {
            throw InputError(concat("The steering strength of ", probes.label(setting.head),
                                    " is not a finite number."),
                             "Give α and each head's scale as ordinary numbers.");
        }
        const auto theta = directions.theta.row(index);
        std::transform(theta.begin(), theta.end(), shift.values.begin() + index * grid.width,
                       [=](float value) { return static_cast<float>(length * value); });
    }
    return shift;
}

} // namespace headway
